"""The weights and thresholds of the learner, grouped by the score that they feed.

To tune the learner, change a number here and score it again on labelled sites. Most scores are
costs, where lower is better, and one cost is added into the next:

    SpellingCost, DataPathCost, ContextCost  ->  OccurrenceCost
    LabelCost, SelectorCost                  ->  FinderCost
    OccurrenceCost, FinderCost, CutCost      ->  CandidateCost
    CandidateCost, Dissimilarity             ->  RuleCost

A name that ends in `_PER_POINT` is a divisor: so many of that thing add 1 to the cost. Lengths
are in characters. Limits on the amount of work are not here, but beside the code that they limit.
"""


class SpellingCost:
    """How far a page's spelling of a value is from the user's example. Lower is better.

    A text that equals the example costs 0.
    """

    OTHER_CASE_OR_SPACING = 0.2
    SIGNS_AT_ENDS = 0.5  # In a record, the value must be cut from a sign, as in `24-101:`.
    PART_OF_TEXT = 2.0  # The value must be cut out of a longer text.
    WHOLE_DATE = 0.3  # The whole text converts to the date.
    WHOLE_NUMBER = 0.3  # The whole text converts to the number, as `7 €` does.
    NUMBER_AFTER_WORD = 1.5  # The same, but a word comes first, as in `Room 7`.
    DIGITS_AS_TEXT = 1.5  # A long run of digits is taken as a code, with no type.
    OTHER_LOCALE = 0.5  # Added if the number needs a locale although the page states a language.

    SHORT_NUMBER_TEXT = 25  # Only a text shorter than this is read whole as a number.
    LONGEST_CURRENCY_PREFIX = 4  # More than this before a number, such as `Room `, is a word.
    SHORTEST_CODE = 5  # So many digits in a row may be a code.


class DataPathCost:
    """How fragile a path to a value in JSON or in a script is. Lower is better."""

    # The steps of a path, which are added up.
    KEY = 0.1
    DATA_AS_KEY = 3.0  # Added for a key that looks like data, such as `item4711`.
    MEMBERS_OF_TYPE = 0.15  # `[?"@type"=='Offer']`
    ALL_MEMBERS = 0.2  # `[]`
    FIRST_MEMBER = 0.8  # `[0]`
    LATER_MEMBER = 3.5  # `[3]`
    BLOCK_OF_TYPE = 0.3  # The path first picks the JSON-LD block by its type.
    COMMON_KEY_IN_ANY_BLOCK = 0.6  # The path reads a key such as `name` from every block.

    # Where the data is.
    SMALL_ENTITY = 0.8  # For a JSON-LD entity with no keys. It falls to 0 at FULL_ENTITY_KEYS.
    FULL_ENTITY_KEYS = 16
    OTHER_JSON = 1.5  # JSON that is not JSON-LD.
    SCRIPT_VARIABLE = 1.0  # Added to OTHER_JSON if a script assigns the JSON to a variable.
    SCRIPT_PATTERN = 5.5  # The whole cost of matching `sku: "A1"` in a script's code.

    STEPS_PER_POINT = 10  # Only used to choose which places in one JSON block to look at.


class ContextCost:
    """How much the markup around a value suggests that it is there by chance. Lower is better.

    The cost is 0 if the element's own class, label or JSON key mentions the field's name.
    """

    NAMED_BY_ANCESTOR = 0.8  # Only an ancestor or an outer JSON key mentions the field.
    UNNAMED = 1.5
    UNNAMED_AND_SHORT = 3.0
    SHORT_VALUE = 4  # A value shorter than this is short.

    OTHER_PRICE = 2.5  # The price is struck out, or marked as old, recommended, lowest and so on.
    LONGEST_PRICE_CAPTION = 20  # Longer words before a price do not describe that price.
    NAME_OF_OTHER_ENTITY = 1.5  # A JSON path such as `author.name`.
    IN_TITLE = 0.8
    IN_OPTION = 2.0
    IN_BOILERPLATE = 1.5
    HIDDEN = 0.8
    NOT_EXAMINED = 2.0  # Replaces this whole cost for occurrences beyond the work limit.


class OccurrenceCost:
    """How unlikely it is that a place in a page is the source of a value. Lower is better.

    It is the sum of these weights, `SpellingCost`, `ContextCost` and, in data, `DataPathCost`.
    """

    OTHER_CHARACTERS_PER_POINT = 200  # Characters of the text that are not the value.
    OTHER_NUMBERS_PER_POINT = 2  # Other numbers in the text of a number or a date.
    OTHER_NUMBERS_CAP = 3.0

    # How the text is read. The whole text of the innermost element costs 0.
    PER_WRAPPER = 0.05  # For each level above the innermost element.
    WRAPPER_WITH_MORE_TEXT = 0.2
    OWN_TEXT = 0.5
    LINE = 0.6
    ENCLOSING_BLOCK = 1.5  # The block around the bold or other styled text that holds the value.
    TEXT_IN_LONG_ELEMENT = 3.0  # One text node of an element that is too long to read whole.
    DATETIME_ATTRIBUTE = 0.1
    CONTENT_ATTRIBUTE = 0.3
    VALUE_ATTRIBUTE = 0.8
    DATA_ATTRIBUTE = 1.0
    OTHER_ATTRIBUTE = 1.3
    NAME_ATTRIBUTE = 2.0
    ID_ATTRIBUTE = 2.5

    LONGEST_SPLIT_NUMBER = 30  # Digits in several elements are one number only in so short a text.
    SEARCH_SCRIPTS_ABOVE = 2.0  # Scripts are searched if the best other occurrence costs more.


class LabelCost:
    """How doubtful it is that a text is the label of the value after it. Lower is better."""

    CLEAR = 1.3  # The text has a colon, or is in a `th`, a `dt`, or a class such as `label`.
    IN_SAME_TEXT = 0.5  # Added to CLEAR if label and value are one text node: `Year: 1999`.
    EMPHASIZED = 3.0  # The text is bold, a heading or a table cell.
    UNMARKED = 4.5
    UNCONFIRMED = 3.0  # Added if no other page or record shows that a doubtful label is one.
    DOUBTFUL_ABOVE = 2.0

    MAX_WORDS = 5  # A text with more words is data.
    LONGEST_CELL = 60  # A longer `dt` or table cell is no label.
    MAX_OTHER_CHARACTERS = 3  # An unmarked label has little else in its element.


class SelectorCost:
    """How likely a CSS selector is to break on another page or after a redesign. Lower is better.

    The first block rates selectors for one element. The later blocks rate their combinations.
    """

    ITEMPROP = 0.8
    ID = 0.9
    LINK_SCHEME = 0.9  # `a[href^="mailto:"]`
    NAMING_ATTRIBUTE = 0.95  # `[data-testid=price]`
    CLASS = 1.0
    MEANINGFUL_TAG = 1.4  # `h1`, `time`
    CLASS_PREFIX = 1.6  # `[class*=Card_price__]`, for a class that ends in a hash.
    OTHER_ATTRIBUTE = 2.2  # `[rel=author]`
    LINK_OR_PARAGRAPH_TAG = 2.4
    HAS_DATA_ATTRIBUTE = 3.0  # `[data-sku]`
    LINK_FOLDER = 3.3  # `a[href*="/authors/"]`
    OTHER_TAG = 3.4
    NUMBERED_ID = 3.5
    STYLING_CLASS = 4.0  # `.text-left`. A class that costs less is taken to describe the content.
    VAGUE_CLASS = 0.3  # Added for a class such as `item`.
    EARLIER_CLASSES_PER_POINT = 50
    CLASS_CHARACTERS_PER_POINT = 200
    TWO_CLASSES = 0.8  # Added to the higher cost of the two.
    WITH_TAG = 0.4  # Added for `span.price` in place of `.price`.

    # `ancestor target` costs as much as the ancestor's selector, and these.
    TARGET_CAP = 1.8  # The target's cost counts in full up to this.
    TARGET_COST_PER_POINT = 10
    LEVELS_PER_POINT = 8  # Levels between the ancestor and the target.
    WEAK_TARGET = 2.0  # Added if the target's own selector costs WEAK_TARGET_FROM or more.
    WEAK_TARGET_FROM = 4.0
    CHILD_PATH = 0.3  # Added for `ancestor > target`.
    CHILD_PATH_LEVELS_PER_POINT = 2

    CHILD_OF_RECORD = 0.8  # Added for `> target`.
    AFTER_SIBLING = 3.4  # Added to the sibling's cost for `sibling + target`.
    NOT = 0.5  # Added to both costs for `target:not(other)`.
    HAS = 1.5  # Added to both costs for `target:has(inner)`.
    HAS_CAP = 6.9  # This keeps `:has` cheaper than POSITION.
    CONTAINS_LABEL_AND_COLON = 2.3  # `li:contains(Year:)`
    CONTAINS_LABEL = 4.5
    CONTAINS_ON_BARE_TAG = 0.1  # Added to either of those.
    LABEL_IN_CHILD = 0.5  # Added to either of those for `li:has(> :containsOwn(Year))`.
    AFTER_HEADING = 3.0  # `h2:contains(part) + ul`, and 1 more for each element between.

    POSITION = 7.0  # `li:nth-of-type(3)`, and 1 more for each level of the path.
    LAST_STEP_WITHOUT_POSITION = 0.1
    PATH_START_COST_PER_POINT = 4  # The cost of the selector that the path starts from.
    PATH_FROM_TOP = 0.5


class FinderCost:
    """How fragile a rule's way of finding an element is. Lower is better.

    A plain `select` costs its `SelectorCost`, and an inline label its `LabelCost`.
    """

    SAME_LOOK = 0.5  # Added for `b, strong` in place of one of those tags.
    RECORD_ITSELF = 0.5  # The rule needs no find keys.
    COLUMN = 0.3
    COLUMN_POSITION = 2.0
    CLEAR_CELL_LABEL = 0.8  # The label is a `th` or a `dt`, or ends in a colon.
    PLAIN_CELL_LABEL = 1.8
    UNCONFIRMED_CELL_LABEL = 2.8  # A plain cell, with no other page or record to check it on.
    MAX_CELLS_IN_LABEL_ROW = 4  # In a longer row, a plain cell is no label.
    DATA_IN_SELECTOR = 5.0  # Added if the selector has words of the example values.

    # A `select` inside what a label or a column finds.
    INNER_SELECT = 0.2
    INNER_SELECTOR_COST_PER_POINT = 4
    INNER_TAG = 1.2  # Replaces the selector cost of a bare tag.
    INLINE_LABEL_DISCOUNT = 0.3

    # Added for an `index` or `slice`. It costs more the more matches there are, or are skipped.
    FIRST_MATCH = 1.5
    LAST_MATCH = 4.5
    LATER_MATCH = 4.5
    SKIPPED_MATCHES_PER_POINT = 4
    MAX_SKIPPED_MATCHES = 10
    SLICE = 5.5
    MATCHES_PER_POINT = 6
    MATCHES_CAP = 3.0

    SEARCH_MARGIN = 2.0  # The search ends when the ways left cost so much more than the best.


class FinderPenalty:
    """What is added to `FinderCost` for finding the wrong elements. Lower is better."""

    # In the pages or records that have examples.
    ANY_MISSED = 8.0
    ANY_UNWANTED = 6.0
    ERROR_RATE = 40.0  # Times the fraction missed plus the fraction unwanted.

    # In each other page or record, averaged. A page may well have two authors where the example
    # had one, but a record seldom has two names.
    NONE_IN_PAGE = 3.0
    SEVERAL_IN_PAGE = 1.5
    NONE_IN_RECORD = 6.0
    SEVERAL_IN_RECORD = 8.0
    OTHER_KIND_OF_ELEMENT = 6.0
    OTHER_CLASS_ONLY = 1.0  # The same, if only the example has its class and the tags agree.

    LABEL_NOWHERE_ELSE = 6.0  # No other page or record has the rule's label.


class CutCost:
    """How fragile a `match` or `split` that cuts a value out of a text is. Lower is better."""

    # For a field that has several values.
    SPLIT_ALL = -1.0
    MATCH_ALL = -0.5

    # One part of a `split`.
    PART_FROM_START = 0.3
    PER_PART_BEFORE = 0.3
    PART_FROM_END = 0.5
    PER_PART_AFTER = 0.4
    MAX_PARTS_COUNTED = 2

    # A number. Beside a word or a currency sign it costs 0.
    NUMBER_BESIDE_PUNCTUATION = 0.3
    NUMBER_BETWEEN_BOTH_SIDES = 0.4
    FIRST_OR_LAST_NUMBER = 0.5

    DIGIT_GROUPS = 0.4  # A pattern such as `\d{3}-\d{3}-\d{4}`.
    SAME_SHAPE = 0.6  # A pattern such as `[A-Z]+\d+-\d+`.
    FIRST_WORD_WITH_DIGIT = 0.2
    FIRST_WORD = 1.0

    # A text, found by what stands before and after it. These are added up.
    WORD_AS_DELIMITER = 0.8  # For each side that is a word, and not punctuation or a label.
    AFTER_LAST_DELIMITER = 0.2
    ONE_WORD = 0.2
    ONE_WORD_AFTER_LAST_DELIMITER = 0.4
    UP_TO_DELIMITER_OR_END = 0.1
    UP_TO_SIGN_AND_DIGIT = 0.05
    UP_TO_SIGN_AND_WORD = 0.35
    UP_TO_LAST_DELIMITER = 0.4
    UP_TO_DIGIT = 0.5
    UP_TO_DELIMITER = 1.0
    UP_TO_CODE = 0.45  # The value ends at a code or date of the same shape as in the example.
    AFTER_NUMBER = 0.3  # The value starts after a number and the few characters that follow it.
    OPTIONAL_MARK = 0.3  # A mark before the value, such as `* `, may be missing.
    OPTIONAL_REMARK = 0.4  # The same for a few words after the value, such as `, et al.`
    ANY_DASH = 0.05  # Any kind of dash may stand for the example's.

    LONGEST_URL_ENDING = 6  # So short an ending, such as `.html`, goes into the pattern whole.


class CandidateCost:
    """How implausible a proposed rule is before it has been run. Lower is better.

    It is `OccurrenceCost`, plus `FinderCost` times `FINDER_WEIGHT`, plus `CutCost`.
    """

    FINDER_WEIGHT = 0.6
    DROPS_TEXT_KEYS = 0.5  # A repaired rule loses its `text` or `exclude`.

    # Added to an occurrence's cost, only to choose the occurrences to propose rules for.
    UNSUPPORTED = 6.0  # Times the fraction of the examples that occur in no similar place.
    PER_SIMILAR_OCCURRENCE = 0.7
    OCCURRENCE_MARGIN = 6.0  # An occurrence that costs so much more than the best is left out.

    # No selector is sought for an occurrence that costs so much more than the second best rule.
    SEARCH_MARGIN = 1.0
    TRY_VALUES_APART_ABOVE = 3.0  # If one finder for all values costs more, try one for each.


class RuleCost:
    """How badly a rule did when it was run on the pages. The rule with the lowest cost wins.

    These weights are added to the rule's `CandidateCost`.
    """

    # Times the fraction of the examples that it applies to.
    MISSED = 16.0
    OTHER_PUNCTUATION = 2.5
    OTHER_CASE_OR_SPACING = 0.7

    REPEATS_A_VALUE = 0.5
    HAS_PROBLEMS = 2.5  # The run reported a problem, such as a value that does not convert.
    DECIMAL_FOR_INTEGER = 0.1  # The rule's type was widened, because of such a problem.
    FIRST_OF_SEVERAL = 0.2  # An `index: 0` was added, because other records have more matches.
    END_OF_RANGE = 0.2  # A `range` was added, because of such a problem.
    DATE_CUT_OUT = 0.3  # A `match` for the date was added, because of such a problem.
    TYPE_DROPPED = 2.0  # The rule's type was removed, because of such a problem.

    # Values beyond the examples, in the pages or records that have examples.
    WHOLE_LIST = -1.5  # The rule is meant to give all of a list of which the example is a member.
    EXTRA_FOR_SINGLE_VALUE = 9.0  # For a field with one value. It is less if extras are rare:
    EXTRA_RATE_FACTOR = 2  # it is multiplied by this times the extras for each example, up to 1.
    EXTRA_IN_LIST = 2.5
    EXTRA_FRACTION = 4.0  # Times the fraction of the values that are extra.
    EXTRA_DISSIMILARITY = 8.0  # Times their mean `Dissimilarity`.

    # In each other page or record, averaged.
    NO_VALUE = 4.0
    NO_VALUE_IN_RECORD = 7.0
    SEVERAL_IN_RECORD = 4.0  # The record has several dates or links, where the example has one.
    NO_REMAINDER = 2.5  # A cut leaves nothing behind, although it does in the example.
    NO_LONG_REMAINDER = 5.0  # The same, if what it leaves in the example is longer
    LONGEST_REMARK = 30  # than so many characters.
    UNLIKE_REMAINDER = 8.0  # Times the `Dissimilarity` of the text that a cut leaves behind.
    DISSIMILARITY = 5.0  # Times the mean `Dissimilarity` of the values.
    FREE_MULTIPLE = 2  # Up to so many times the number of examples is not too many values.
    MULTIPLES_PER_POINT = 2
    TOO_MANY_CAP = 2.0
    PLACES_DIFFER = 2.0  # Elements that all had the example have different values here.
    DISAGREEMENT = 2.0  # Times how far the rule's value is from winning the vote of all rules.
    VOTE_DECAY = 3  # A rule that costs so much more than the best has 1/e of a vote.

    SAME_EVERYWHERE = 0.8  # No other page or record has a value that differs from the examples.
    LABEL_NOWHERE_ELSE = 3.0  # No other page or record has the rule's label.

    # How much more than the winner another rule may cost.
    STILL_IN_REACH = 1.5  # To be run at all, on records.
    FALLBACK_MARGIN = 2.0  # To become the second rule of a `first_of`.
    RIVAL_MARGIN = 2.5  # To be mentioned in a "Check:" comment.

    # A rule has a whole list if its extra values are as many as its misses, ± misses / this.
    WHOLE_LIST_TOLERANCE_DIVISOR = 3


class Dissimilarity:
    """How different a value looks from an example, from 0 (alike) to 1. Lower is better."""

    LENGTH = 0.45  # Times the difference in length, from 0 to 1.
    FREE_LOG_LENGTH = 0.4  # Logarithms of lengths that differ by no more than this count as 0.
    FULL_LOG_LENGTH = 1.5  # So much more than that counts as 1.
    LENGTH_PADDING = 3  # Added to each length, so that very short texts do not differ much.

    # Added only if the texts have different sequences of words, numbers and punctuation.
    OTHER_SHAPE = 0.08
    DIGITS = 0.8  # Times the difference in the fraction of digits.
    DIGITS_IN_ONLY_ONE = 0.2  # Added to that difference.
    OTHER_SYMBOLS = 0.15  # Such as `$`, `%` and `@`.

    OTHER_FIELD = 0.45  # From here on, a value more likely belongs to another field.
    CLOSE = OTHER_FIELD / 2  # The values of a fallback rule must be below this.


class RecordScore:
    """How much a group of similar elements looks like a list of records. Higher is better.

    It is log2(members on a page) times the number of fields in a member, times these factors.
    """

    MAX_FIELDS = 8
    FULL_LENGTH_FROM = 30  # The score falls in proportion for members with less text,
    FULL_LENGTH_UP_TO = 1500  # and for members with more.
    WITH_HEADING = 1.3
    SELECTOR_COST_DIVISOR = 100  # The factor is 1 - the members' `SelectorCost` / this.

    # What a field counts for, by how often a member has it.
    FIELD_ONCE = 1
    FIELD_PER_CELL = 0.75  # Every member has the same number of such elements, with no class.
    MAX_CELLS = 3
    FIELD_REPEATED = 0.3
    SENTENCE_LENGTH = 50  # A link or a bold word in a longer text is no field.

    # The score is 0 for few members with few fields, and for the parts of an article.
    FEW_MEMBERS = 3
    FEW_FIELDS = 2
    MAX_ARTICLE_FRACTION = 0.25
    ARTICLE_PARAGRAPH_LENGTH = 150
    ARTICLE_LENGTH = 1000
    ARTICLE_PARAGRAPHS = 3

    # A plain list has fewer fields than this. It scores log2(members) * length / divisor, up to 1.
    PLAIN_LIST_FIELDS = 1.5
    PLAIN_LIST_DIVISOR = 200

    # The score that a group needs.
    CLEAR = 3.0  # To count as records with no other evidence.
    MIN_PICKED = 1.0  # If the user clicked in it.
    MIN_FIRST_LIST = 0.01  # If nothing else was found in the page.
    LATER_LIST_DIVISOR = 3  # A further list needs the best list's score divided by this.

    MIN_CONTENT_FRACTION = 0.3  # Of the page's text, for a list that scores below CLEAR.

    # Headings with the text after them count as records only within these limits.
    MIN_SECTIONS = 3
    LONGEST_MEDIAN_SECTION = 500


class Likeness:
    """How like the example record another part of the page is, from 0 to 1. Higher is better.

    It is a weighted mean: of how much markup the two share, and of whether each field is there.
    """

    # The weights of the mean.
    MARKUP = 1.0
    DISTINCT_VALUE = 2.0  # A date, a code, or a text with a label.
    HELD_VALUE = 1.0  # A link, an attribute, or the text of a link or a heading.
    ANY_TEXT = 0.25

    OTHER_SHAPE = 0.5  # The grade of a code or a link that has another shape than the example.
    MENTION = 0.3  # The factor for a date or a code in a long text, if the example stands alone.
    MENTION_TIMES_LONGER = 3  # A long text has more than so many times the example's text,
    MENTION_FREE_LENGTH = 40  # and so much more.
    MIN_DATE_FRACTION = 0.4  # A value is a date if so much of its text is one.
    MIN_DIGITS_PER_LETTER = 0.6  # A value with more digits than this is a code.

    # The likeness that makes an element one of the records, by where it is.
    MIN_NAMED_KIND = 0.3  # It has the example's place in the structure, and its class.
    MIN_SAME_PLACE = 0.55  # Its parent is of the same kind as the example's.
    MIN_SAME_DEPTH = 0.7  # Its ancestors have the same tags as the example's.
    MIN_ELSEWHERE = 0.9
    MIN_LINE = 0.6
    MIN_REPEATED_DATES = 3  # Links with and without some word are two kinds if they share so many
    MIN_OWN_DATES = 0.8  # dates, and this fraction of those with the word have a date of their own.
    MIN_IN_OTHER_TAG = 2  # So many similar `p` elements continue a list of `li`, and the reverse.
    MIN_TRUE_HEADINGS = 0.8  # The fraction of what `above` finds that must resemble the heading.
    MIN_RUN = 0.45  # For several siblings, of which the first holds no example.
    MAX_TIMES_LONGER = 10  # An element elsewhere may have so many times the example's text,
    FREE_LENGTH = 1000  # and so much more.

    # What a test of the content adds to the `SelectorCost` of a selector for the records.
    HAS_COST = 1.5  # `:has(a)`
    LINK_ENDING_COST = 2.0  # `:has([href*=".pdf"])`
    ANY_DIGIT_COST = 2.2
    MATCHES_COST = 2.5  # `:matches(\d+/\d+)`, `:contains(Filed)`
    HAS_OTHER_COST = 2.8  # `:has(b)`, for an element that holds no example.


class RunScore:
    """How likely it is that some repeated runs of nodes are the records. Higher is better.

    It is the number of values that the runs account for, times these factors.
    """

    SHARED_VALUE = 0.5  # What a value counts for if it stands before the run, as a heading does.
    NO_ELEMENT = 0.92  # The run is a line or several siblings.
    BARE_VALUES = 0.01  # The runs are more likely the values of one field, as tags are.
    MIN_DISTINCT = 0.7  # Runs with one field are bare values if fewer of their texts differ,
    MIN_OTHER_TEXT = 3  # or if they have fewer letters and digits beside the value.
    MAX_OTHER_TEXT_IN_GROUP = 15  # With more beside a date and bare values, a group is the record.
    MIN_GROUPS = 3  # A class names a field if so many groups have it just once,
    MIN_ONCE = 0.8  # and they are this fraction of the groups that have it.
    TABLE_ROW = 100  # Added to a row's `RecordScore`, which decides between equal scores.


class BoilerplateThreshold:
    """The limits that decide whether an element is boilerplate, such as a menu or a sidebar."""

    MOSTLY_LINKS = 0.6  # A `menu` or `header` needs more than this fraction of its text in links.
    MAX_PAGE_FRACTION = 2 / 3  # Only a `footer` may have more of the page's text than this.


class TableThreshold:
    """The limits that decide whether a table holds data, and whether its first row is a header."""

    MAX_NESTED_TABLES = 2
    MIN_COLUMNS = 2
    MIN_ROWS_FOR_PLAIN_HEADER = 3  # A header of `td` cells needs so many rows, itself included.
    MIN_COLUMNS_FOR_UNMARKED_HEADER = 3  # If it is not bold, it needs so many columns too.


class TypeThreshold:
    """The limits that decide whether a field's texts may be given a number or date type."""

    LONGEST_TEXT = 80
    MIN_TEXTS_FOR_TWO_WORD_UNIT = 3  # `3 square metres` is a quantity only if so many texts agree.
