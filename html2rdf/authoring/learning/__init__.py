"""The learner, which proposes extraction rules for `suggest`, `repair` and the studio.

To learn a rule from example values, it finds where a page holds each value (`occurrences`),
proposes rules for those places (`candidates`), runs the most promising rules (`trial`) and picks
the best (`learner`). For a list, it first finds the records (`runs`, `record_choices`), and then
learns each field within a record or in the heading above it (`headings`). The numbers that it ranks
by are all in `weights`.
"""
