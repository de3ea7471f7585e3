"""The thresholds and weights by which `repair` judges rules.

"Former" values are those of the last good run. A "record" is an element that `each` or `rows`
finds, such as one product in a list. The "coverage" of such a rule is the fraction of the former
values that lie inside the right record. `docs/repair.md` has the scores that these numbers reach.
"""

from fractions import Fraction

# Whether a value rule still works

MIN_SAME_TO_KEEP = Fraction(1, 2)
"""The least fraction of pages on which a rule must give its former values to need no repair.

Only pages that had values count, and on the rest of them the rule must give similar values. For a
rule inside a list, the list's records are counted instead of pages.
"""
MIN_OVERLAP = Fraction(1, 2)
"""How much a rule's old and new values in one place must overlap to count as the same.

The number of values in common must exceed this fraction of the mean of the two counts.
"""
TOO_MANY_VALUES = 2
"""A rule finds the wrong thing if it gives at least this many times as many values as before."""
MIN_LOST_LIST = 3
"""A rule is broken if a page had its values in this many records, and now has them in none."""
MIN_OTHER_FIELD = Fraction(1, 2)
"""The threshold above which a rule is taken to read the values of another predicate.

The ratio is the number of its values that other predicates had in the last good run, divided by the
number of pages, or records in a list, in which it finds something.
"""

# Whether a new value rule is trusted

MIN_REGAINED = Fraction(1, 3)
"""The least fraction of pages on which a new rule must give the values of the last good run.

Only pages that had values count. For a rule inside a list, its records are counted instead.
"""
MAX_FAILING = Fraction(1, 3)
"""The largest fraction of pages on which a new rule may give nothing like the former values.

Only pages that had values count. For a rule inside a list, its records are counted instead.
"""
MAX_INVENTED = Fraction(1, 2)
"""The largest fraction of the pages that had no value on which a new rule may give one.

One such page is always allowed. For a rule inside a list, its records are counted instead.
"""
MIN_TELLING_LENGTH = 8
"""The total length from which several former values that a new rule finds are no accident."""
MIN_TELLING_COUNT = 3
"""A new rule that finds at least this many distinct former values has not found them by chance."""
MIN_LONE_VALUE_LENGTH = 5
"""The fewest characters that a value must have to be the only evidence for a new rule.

This applies to a value in the main text of a page, or in a record of a list.
"""
MIN_LONE_VALUE_LENGTH_OUTSIDE_CONTENT = 40
"""The fewest characters that a value must have to be the only evidence for a new rule.

This applies to a value outside the main text of a page: in a menu, an attribute or JSON.
"""
MIN_EXAMPLES_OF_EXTRA_RULE = Fraction(1, 2)
"""The number of example values that an extra rule for one predicate must find to be kept.

The number is an average over the pages, or records in a list, that the rules were learnt from. A
rule that finds fewer has probably found them by chance.
"""
MAX_UNLOCATED = Fraction(1, 3)
"""The largest fraction of a rule's former values that may be missing from the page's text.

If more are missing, `repair` looks for texts that the rule's cleaning keys, such as `match`, turn
into those values.
"""

# Pairing known resources with the records of a page

FULL_WEIGHT_LENGTH = 6
"""A value with fewer characters than this counts for less when a resource is located in a page.

The reason is that a short value may match by chance.
"""
MIN_WEIGHT_IN_RECORD = 0.5
"""An element is paired with a former resource only if it holds this fraction of its values."""
MIN_VALUES_PRESENT = Fraction(2, 3)
"""A former resource is surely still in its page only if this fraction of its values is there."""
MIN_WEIGHT_PRESENT = 1
"""The least weight of those values: that of one value that is neither short nor shared."""
MAX_LOST_IN_PAGE = Fraction(1, 2)
"""An `each` or `rows` rule is broken on a page if it misses more of the resources than this.

Only a resource that is surely still in the page can be missed.
"""
GOOD_COVERAGE = 0.8
"""An `each` or `rows` rule still works if its coverage is above this.

Coverage is the fraction of the last good run's values that lie inside the right element.
"""
BROKEN_COVERAGE = 0.4
"""An `each` or `rows` rule that cannot be repaired is reported if its coverage is below this.

Coverage is the fraction of the last good run's values that lie inside the right element.
"""
MAX_GROWTH = 2
"""A working `each` or `rows` rule may find this many times as many elements as it used to."""
EXTRA_RECORDS = 2
"""The number of elements that a working `each` or `rows` rule may find beyond `MAX_GROWTH`."""

# Choosing a new `each` or `rows`

MIN_NEW_COVERAGE = 0.6
"""A new `each` or `rows` rule is considered only if its coverage is above this.

Coverage is the fraction of the last good run's values that lie inside the right element.
"""
MIN_COVERAGE_GAIN = 0.15
"""A new `each` or `rows` rule replaces the old rule if it raises coverage by more than this.

Coverage is the fraction of the last good run's values that lie inside the right element.
"""
MAX_SURPLUS_KEPT = Fraction(1, 2)
"""The threshold for replacing an `each` or `rows` rule that finds too many elements.

A new rule must miss the former number of elements by less than this fraction of the old rule's
surplus. With 10 elements before and 30 today, a half lets a new rule find 1 to 19.
"""
MAX_NEW_GROWTH = 3
"""A new `each` or `rows` rule may find at most this many times the former number of elements."""
COUNT_WEIGHT = 0.3
"""The bonus in the score of a new `each` or `rows` rule that finds as many elements as before.

The bonus shrinks as the two numbers differ more.
"""
SAME_KEYS_WEIGHT = 0.02
"""The bonus in the score of a new `each` or `rows` rule that has the form of the old rule.

That means that it has the keys `rows` and `until` exactly where the old rule had them.
"""
KEEPS_OLD_RULE_WEIGHT = 0.05
"""The bonus in the score of a new `each` or `rows` rule that includes the old rule.

Such a rule is the likeliest to read unchanged pages as before, even those that were not given.
"""
WORKING_RULES_WEIGHT = 0.2
"""The bonus in the score of a new `each` or `rows` rule in whose records all inner rules work."""
ORDER_WEIGHT = Fraction(1, 1000)
"""The score that a new `each` or `rows` rule loses for each candidate proposed before it."""
MAX_COUNT_CHANGE = Fraction(1, 4)
"""The largest relative change in the number of elements that a repaired `each` or `rows` finds.

After a larger change, the user is asked to check the rule.
"""

# Choosing a new `follow`

MAX_LINK_PENALTY = 12
"""The highest penalty, for missed and surplus links, that a new `follow` selector may have."""
