"""Computes how each element of a page is drawn, as far as that changes the text that a reader sees.

The styles are the page's `style` elements and attributes, and a built-in sheet for the common CSS
frameworks. No style sheet is ever fetched.

| Module | Job |
| --- | --- |
| `cascade` | Finds the rules that match an element, and the declarations that win |
| `index` | Finds the few rules and elements that are worth a test |
| `sheets` | Splits a style sheet into rules |
| `subjects` | Tells which elements a selector could match, without running it |
| `media` | Decides whether a media query holds on a desktop screen |
| `properties` | Says what the declarations mean for the text |
| `frameworks` | Holds the built-in sheet |
"""
