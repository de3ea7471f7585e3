"""The numbers that decide which rules `suggest` proposes.

They were tuned on real sites. After changing one, run `benchmarks/learning_scores.py`, which
scores the rules that are learnt from examples. A *cost* is the learner's measure of how unlikely a
rule or an occurrence of a value is: lower is better. Lengths are in characters.
"""

from html2rdf.authoring.learning.weights import Dissimilarity

# The size of a suggestion

PAGES_STUDIED = 10
"""The number of pages of a template that rules are learnt from, besides any that examples name."""
PAGES_COMPARED = 120
"""The number of pages that are compared, to find the templates of a site."""
MAX_TEMPLATES = 6
"""The most templates that get rules in one suggestion."""
MAX_TABLES = 5
"""The most kinds of data table that get rules in one suggestion."""
MAX_FIELDS = 16
"""The most fields that are proposed for a record or a page, besides its link or its labels."""
MAX_LABELS = 40
"""The most `label` rules that are proposed for a page."""

# Samples, which bound the time that a large page takes

MAX_FIELDS_TRIED = 40
"""The most values of a record for which a rule is tried."""
MAX_SIMILAR_FIELDS = 12
"""The most elements of one kind in a record that are each tried as a separate field."""
RECORDS_SAMPLED_FOR_FIELDS = 16
"""The number of records that are searched for fields."""
RECORDS_SAMPLED_FOR_LABELS = 5
"""The number of records that are checked to see whether a possible label repeats."""
RECORDS_SAMPLED_FOR_OLD_PRICES = 200
"""The number of records that are searched for a crossed-out price."""
RECORDS_SAMPLED_FOR_LIKENESS = 50
"""The number of records whose values are compared with the examples."""
ROWS_SAMPLED = 500
"""The number of table rows that are searched for footnotes and links."""

# Finding the page of an example

ABSENT_COST = 10
"""The cost of an example on a page that does not contain the example's value."""
MAX_PRESENT_COST = ABSENT_COST - 1
"""The highest cost of an example on a page that contains the example's value."""
MAX_FIRST_PAGE_COST = 4
"""If an example costs more than this on the first page, all pages are ranked as its source."""
DATA_PHRASES_PER_FIELD = 5
"""The number of a field's examples that are marked as data, to keep them out of the rules."""
DATA_PHRASE_LENGTHS = range(4, 60)
"""The lengths that an example may have, to be marked as data that no rule should contain."""

# Deciding whether examples come from repeated records

RECORD_SEARCH_COST_MARGIN = 2.2
"""An occurrence guides the search for records if it costs at most this much more than the best."""
RECORD_OWNER_COST_MARGIN = 3
"""An occurrence can tie an example to a record if it costs less than this much above the best."""
RECORD_RULE_COST_MARGIN = 0.5
"""The most that a field's rule within a record may cost above the field's whole-page rule."""
PAGE_LABEL_RULE_COST = 3
"""A `label` rule that costs less than this shows that its field belongs to the whole page."""
LIKELY_LABEL_COST = 2
"""A text before a value is trusted as the value's label if its cost is less than this."""
LIST_EXAMPLES_PER_EXTRA = 2
"""Examples form a complete list if their rules find more than this many for each extra value."""
VALUE_START_LENGTH = 4
"""The number of a value's first characters that are used to find the node where it starts."""
MIN_RECORDS_WITH_OWN_VALUE = 0.5
"""If no more than this fraction of the records hold a field, it is looked for in their headings."""
MIN_SIMILAR_RECORDS = 0.7
"""The fraction of records that must have values like the examples, for a field of the records."""
MIN_UNIFORM_RECORDS = 0.85
"""The fraction of records that must have values very like the examples, for a uniform list."""
UNIFORM_UNLIKENESS = Dissimilarity.OTHER_FIELD / 2
"""A value is very like the examples if its difference from them, from 0 to 1, is below this."""
TOO_MANY_VALUES_FACTOR = 3
"""A record is unlike the example record if it has this many times as many values, or more."""
MAX_LIST_VALUES = 50
"""The most values that a record may have from a rule that is meant to return a whole list."""

# Grouping pages by their template

OWN_TEXT_ONE_IN = 20
"""A text is a page's own, and not its template's, if under one in this many pages have it."""
MIN_TEMPLATE_LIKENESS = 0.35
"""Two groups of pages have one template if their mean likeness, from 0 to 1, is at least this."""
MIN_LIKENESS_OF_GROUPS = 0.55
"""The same, if each group has several pages: then a difference is less likely to be chance."""
RARE_TEMPLATE_ONE_IN = 60
"""A template gets no rules if fewer than one in this many pages have the template."""
MIN_CONDITION_ACCURACY = 0.8
"""Of the pages that have a template or meet its `when`, at least this fraction must do both."""

# Articles. Their prose is measured in bytes of UTF-8.

MIN_PARAGRAPH_BYTES = 70
"""The length of the shortest text that counts as a paragraph of prose."""
MAX_PARAGRAPH_LINK_FRACTION = 0.6
"""A paragraph's link text may be this fraction of its other text."""
MIN_ARTICLE_BYTES = 900
"""The least prose that makes a page an article."""
MIN_DECLARED_ARTICLE_BYTES = 300
"""The least prose of an article whose embedded data says that it is one."""
MIN_MAIN_LIST_FRACTION = 2 / 3
"""A list with more than this share of a page's text is its content, even beside embedded data."""
MIN_PROSE_FRACTION = 0.5
"""The part of a page's text that must be in the body, unless the page says that it is a story."""
MAX_LABELS_BESIDE_ARTICLE = 3
"""A page with more labelled values than this outside its text describes a thing, such as a film."""
MIN_PARAGRAPHS_IN_PART = 1.5
"""The mean number of paragraphs that each container has, if a text is in many containers."""
WIDER_BODY_GAIN = 0.25
"""An element around a text becomes the body if it adds more than this fraction of prose."""
MIN_PROSE_IN_WIDER_BODY = 0.6
"""Of the text that such an element adds, more than this fraction must be prose."""
BODY_PROSE_FRACTION = 0.95
"""A body is read by its paragraphs if those hold this fraction of its prose."""
MIN_TITLE_LIKENESS = 0.75
"""A heading is the page's title if this fraction of the two texts is the same."""

# Fields that are found without examples

MAX_LABEL_WORDS = 4
"""A longer text before a colon, in running text, is a part of a sentence and not a label."""
MIN_DESCRIPTION_LENGTH = 100
"""An unnamed field of records is their description if its mean length is at least this."""
MIN_YEAR_COLUMNS = 3
"""A table with this many years as headers is read as a cross table, cell by cell."""
MIN_ENTRIES = 5
"""The fewest links to files, or separate summaries, that are taken for the entries of a list."""
USUAL_ONE_IN = 3
"""A table or a list belongs to a template if at least one in this many of its pages has it."""
MAX_VALUE_LENGTH = 1000
"""The length of the longest text that is proposed as a value of the page."""
MAX_LABELLED_VALUE_LENGTH = 250
"""The length of the longest value that may follow a label in running text."""
MAX_INLINE_LABEL_LENGTH = 30
"""The length of the longest label that may start a record's text, as `Size` does in `Size: M`."""
SHORT_VALUE_LENGTH = 80
"""A value that is shorter than this may confirm a weak label that shares an element with it."""
SHORT_ELEMENT_LENGTH = 100
"""An element whose text is shorter than this is taken to hold only one labelled value."""
MIN_INNER_VALUE_LENGTH = 3
"""The length of the shortest text inside another value that may become a separate field."""
LABEL_CHECK_LENGTH = 20
"""The number of a text's first characters that a `label` rule must return, to be accepted."""
LINK_TEXT_FRACTION = 0.6
"""A labelled value is read as a list of links if more than this fraction of it is link text."""
MIN_LABELS_IN_BLOCK = 2
"""The fewest distinct labels that a table or a `dl` needs, to be read by its labels."""
MAX_LABELS_IN_BLOCK = MAX_LABELS * 2
"""A table or a `dl` with more labels than this is a glossary, whose terms are data."""
MIN_TEMPLATE_PAGES = 3
"""The fewest pages that can show that a site uses one template."""
LARGE_PAGE_ELEMENTS = 300
"""On a page with more elements than this, most named elements are layout and not data."""
MAX_LINK_COLUMNS = 3
"""The most columns of a table whose links get a rule."""
MIN_COMMON_HITS = 2
"""A field counts as rare if fewer records than this have a value for the field."""
RARE_ONE_IN = 5
"""A field counts as rare if fewer than one in this many records have a value for the field."""
