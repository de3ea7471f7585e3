"""The built-in style sheet, which stands in for the linked sheets of the common CSS frameworks.

It says what their classes do on a desktop screen (see `media`), and comes before the page's own
rules. A class belongs here only if its name has one meaning on nearly every site. Closed tabs and
folded sections are left out: a reader can open them.
"""

from collections.abc import Iterator

from turbohtml.query import escape_identifier

_HIDDEN = """
    .hide, .is-hidden, .ng-hide, .u-hidden, .dropdown-menu:not(.show, .open > *, .is-active > *),
    /* Bootstrap 3 and 4 */
    .hidden-lg, .visible-print, .visible-print-block, .visible-print-inline,
    .visible-print-inline-block,
    .hidden-xs-up, .hidden-sm-up, .hidden-md-up, .hidden-lg-up, .hidden-xl-up, .hidden-desktop,
    .visible-phone, .visible-tablet,
    /* Foundation. `hide-for-medium` is left out, since version 5 shows it on a large screen. */
    .show-for-small-only, .show-for-medium-only, .hide-for-large,
    .hide-for-medium-up, .hide-for-large-up, .show-for-print, .show-for-portrait,
    .hide-for-landscape, .show-for-ie, .show-for-dark-mode,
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
    .visually-hidden, .visuallyhidden,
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
_BULMA_BREAKPOINTS = ("-tablet", "-desktop", "-widescreen", "-widescreen-only")
_TAILWIND_BREAKPOINTS = ("", "max-2xl:", "xs:", "sm:", "md:", "lg:", "xl:")
# The starts of other classes that undo `hidden`, as in `hidden md:line-clamp-2`.
_TAILWIND_RARE_DISPLAYS = (
    "table-caption table-header table-footer table-row- inline-table flow-root list-item line-clamp"
)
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
    yield ".invisible:where(:not(.visible)), .is-invisible, .uk-invisible {visibility: hidden}"
    yield ".pull-left, .pull-right, .float-left, .float-right, .float-start, .float-end,"
    yield ".is-pulled-left, .is-pulled-right {float: left}"
    yield ".is-block, .help-block, .wp-block-post-date {display: block}"
    yield ".is-flex, .is-layout-flex, .uk-flex {display: flex}"
    yield ".is-inline-flex {display: inline-flex}"
    # A wider breakpoint comes later, so that it wins: `d-none d-md-inline`, `hidden lg:block`.
    for prefix in _BOOTSTRAP_BREAKPOINTS:
        for display in _DISPLAYS.split():
            yield f".d-{prefix}{display} {{display: {display} !important}}"
    yield from _tailwind_rules()
    yield f"{_HIDDEN} {{display: none}}"
    for suffix in _BULMA_BREAKPOINTS:
        yield f".is-invisible{suffix} {{visibility: hidden}}"
        for display in ("block", "flex", "inline", "inline-block", "inline-flex"):
            yield f".is-{display}{suffix} {{display: {display}}}"
        yield f".is-hidden{suffix} {{display: none}}"
    for size in ("xs", "sm", "md"):
        for display in ("", "-block", "-inline", "-inline-block"):
            yield f".visible-{size}{display}:not([class*=visible-lg]) {{display: none}}"


def _tailwind_rules() -> Iterator[str]:
    for prefix in _TAILWIND_BREAKPOINTS:
        start = "." + escape_identifier(prefix)
        for display in _DISPLAYS.split()[1:]:
            # A class such as `block` may mean something else, so it never undoes the attribute.
            yield f"{start}{display}:where(:not([hidden])) {{display: {display}}}"
            yield rf"{start}\!{display}, {start}{display}\! {{display: {display} !important}}"
        if prefix:
            yield f"{start}visible {{visibility: visible}}"
            yield f"{start}invisible {{visibility: hidden}}"
            rare = (f'[class*="{prefix}{name}"]' for name in _TAILWIND_RARE_DISPLAYS.split())
            yield f".hidden:where({','.join(rare)}) {{display: block}}"
        yield f"{start}hidden {{display: none}}"
        yield rf"{start}\!hidden, {start}hidden\! {{display: none !important}}"
        yield f"{start}sr-only {{clip-path: inset(50%)}}"
        yield f"{start}not-sr-only {{clip-path: none}}"
    for prefix in _OTHER_BREAKPOINTS:
        yield f'.hidden[class*="{prefix}"] {{display: inline}}'
        yield f'.sr-only[class*="{prefix}"][class*=not-sr-only] {{clip-path: none}}'
