"""The built-in style sheet, which stands in for the linked sheets of the common CSS frameworks.

It says what their classes do on a desktop screen (see `media`), and comes before the page's own
rules. A class belongs here only if its name has one meaning on nearly every site. Closed tabs and
folded sections are left out: a reader can open them.
"""

from collections.abc import Iterator

from turbohtml.query import escape_identifier

_HIDDEN = """
    .hide, .is-hidden, .ng-hide, .u-hidden, .dropdown-menu:not(.show, .open > *),
    /* Bootstrap 3 and 4 */
    .hidden-lg, .visible-print, .visible-print-block, .visible-print-inline,
    .hidden-xs-up, .hidden-sm-up, .hidden-md-up, .hidden-lg-up, .hidden-xl-up, .hidden-desktop,
    .visible-phone, .visible-tablet,
    /* Foundation */
    .show-for-small-only, .show-for-medium-only, .hide-for-medium, .hide-for-large,
    .hide-for-medium-up, .hide-for-large-up, .show-for-print,
    /* Bulma */
    .is-hidden-tablet, .is-hidden-desktop, .is-hidden-widescreen, .is-hidden-widescreen-only,
    /* Materialize, UIkit, Semantic UI, Elementor, W3.CSS and Amazon */
    .hide-on-med-and-up, .hide-on-large-only, .uk-hidden, .uk-hidden\\@s, .uk-hidden\\@m,
    .uk-hidden\\@l, .mobile.only:not(.computer), .elementor-hidden-desktop, .w3-hide:not(.w3-show),
    .w3-hide-large, .aok-hidden,
    /* Common names */
    .mobile-only, .hide-desktop, .hide-on-desktop, .print-only,
    /* Wikipedia */
    .sortkey, .printonly, .geo-nondefault, .geo-multi-punct,
    /* Copies of a header for small screens: PrimeFaces, Tablesaw and jQuery Mobile */
    :is(td, [role=cell], [role=gridcell]) > .ui-column-title,
    :is(td, [role=cell], [role=gridcell]) > .p-column-title, td > .tablesaw-cell-label,
    td > .ui-table-cell-label
"""
_FOR_SCREEN_READERS = """
    .sr-only:not([class*=":not-sr-only"]), .sr-only-focusable, .visually-hidden, .visuallyhidden,
    .visually-hidden-focusable, .screen-reader-text, .screen-reader-only, .screenreader-only,
    .show-for-sr, .is-sr-only, .element-invisible, .assistive-text, .a-offscreen, .offscreen,
    .govuk-visually-hidden, .nhsuk-u-visually-hidden, .usa-sr-only, .wb-inv, .cdk-visually-hidden,
    .slds-assistive-text, .uk-hidden-visually, .u-visually-hidden, .ui-helper-hidden-accessible
"""
_ICONS = """
    .material-icons, .material-icons-outlined, .material-icons-round, .material-icons-sharp,
    .material-icons-two-tone, .material-symbols-outlined, .material-symbols-rounded,
    .material-symbols-sharp, .google-symbols, mat-icon, md-icon
"""
STRIKING_CLASSES = ".line-through,.text-decoration-line-through,.a-text-strike"
"""A CSS selector for the classes of the frameworks that strike out an element's text."""
_DISPLAYS = (
    "none inline inline-block block flex inline-flex grid inline-grid contents table table-row "
    "table-cell"
)
_BOOTSTRAP_BREAKPOINTS = ("", "sm-", "md-", "lg-", "xl-")
_TAILWIND_BREAKPOINTS = ("", "xs:", "sm:", "md:", "lg:", "xl:", "max-2xl:")
# A Tailwind site can name its own breakpoints, as in `hidden laptop:block`.
_OTHER_BREAKPOINTS = ("tablet:", "laptop:", "desktop:", "min-[")


def built_in_css() -> str:
    """Return the text of the built-in style sheet."""
    return "\n".join(_rules())


def _rules() -> Iterator[str]:
    yield "summary, legend {display: block}"
    yield f"{_FOR_SCREEN_READERS} {{clip-path: inset(50%)}}"
    yield f"{_ICONS} {{font-family: Material Icons}}"
    yield f"{STRIKING_CLASSES} {{text-decoration: line-through}}"
    yield ".invisible, .is-invisible, .uk-invisible {visibility: hidden}"
    yield ".pull-left, .pull-right, .float-left, .float-right, .float-start, .float-end,"
    yield ".is-pulled-left, .is-pulled-right {float: left}"
    yield ".is-block, .help-block, .wp-block-post-date {display: block}"
    yield ".is-flex, .is-inline-flex, .is-layout-flex, .uk-flex {display: flex}"
    # A wider breakpoint comes later, so that it wins: `d-none d-md-inline`, `hidden lg:block`.
    for prefix in _BOOTSTRAP_BREAKPOINTS:
        for display in _DISPLAYS.split():
            yield f".d-{prefix}{display} {{display: {display} !important}}"
    for prefix in _TAILWIND_BREAKPOINTS:
        for display in _DISPLAYS.split()[1:]:
            # A class such as `block` may mean something else, so it never undoes `hidden`.
            selector = f".{escape_identifier(prefix + display)}:where(:not([hidden]))"
            yield f"{selector} {{display: {display}}}"
        if prefix:
            yield f".{escape_identifier(prefix + 'visible')} {{visibility: visible}}"
        yield f".{escape_identifier(prefix + 'hidden')} {{display: none}}"
    for prefix in _OTHER_BREAKPOINTS:
        yield f'.hidden[class*="{prefix}"] {{display: inline}}'
    yield f"{_HIDDEN} {{display: none}}"
    for size in ("xs", "sm", "md"):
        for display in ("", "-block", "-inline", "-inline-block"):
            yield f".visible-{size}{display}:not([class*=visible-lg]) {{display: none}}"
