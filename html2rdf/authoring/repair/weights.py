"""The thresholds and weights by which `repair` judges rules.

An "area" is a page, or one record on a page. "Known" means: in the last good output. The "coverage"
of an `each` or `rows` rule is the part of the known values, from 0 to 1, that lies inside the right
record. `docs/repair.md` has the scores that these numbers reach.
"""

from fractions import Fraction

# Whether a value rule still works

MIN_SAME_TO_KEEP = Fraction(1, 2)
"""A rule needs no repair if it gives the known values in this part of the pages or records that
had any, and similar values in the rest."""
MIN_OVERLAP = Fraction(1, 2)
"""A rule gives "the same" values in a page or record if the values in common are more than this
part of the mean of the old and the new number of values."""
TOO_MANY_VALUES = 2
"""A rule finds the wrong thing if it gives this many times the known number of values, or more."""
MIN_OTHER_FIELD = Fraction(1, 2)
"""A rule now reads another field if its values that other rules used to give number more than this
part of the pages or records in which it finds something."""

# Whether a new value rule is trusted

MIN_REGAINED = Fraction(1, 3)
"""A new rule must give the known values in this part of the pages or records that had any."""
MAX_FAILING = Fraction(1, 3)
"""A new rule may give nothing, or dissimilar values, in this part of the pages or records that had
values."""
MAX_INVENTED = Fraction(1, 2)
"""A new rule may give values in this part of the pages or records that had none, or in just one."""
MIN_TELLING_LENGTH = 8
"""Known values that a new rule finds again are no accident if they total this many characters."""
MIN_TELLING_COUNT = 3
"""Known values that a new rule finds again are no accident if this many of them are distinct."""
MIN_LONE_VALUE_LENGTH = 5
"""The length from which a single known value, found in a page's content, supports a new rule."""
MIN_LONE_VALUE_LENGTH_OUTSIDE_CONTENT = 40
"""The length from which a single known value in a menu, attribute or JSON supports a new rule."""
MIN_EXAMPLES_OF_EXTRA_RULE = Fraction(1, 2)
"""A second learnt rule for one field needs this many examples for each page or record shown. With
fewer, the rule has found them by chance."""
MAX_UNLOCATED = Fraction(1, 3)
"""If more than this part of a rule's known values is not in the pages literally, repair looks for
the texts that the rule's cleaning keys turn into those values."""

# Pairing known resources with the records of a page

FULL_WEIGHT_LENGTH = 6
"""A known value with fewer characters than this counts for less, since it may match by chance."""
MIN_WEIGHT_IN_RECORD = 0.5
"""A record is paired with a known resource only if it holds this part of the resource's values."""
GOOD_COVERAGE = 0.8
"""An `each` or `rows` rule still works if more than this part of the known values lies inside the
right records."""
BROKEN_COVERAGE = 0.4
"""An `each` or `rows` rule is reported as broken if less than this part of the known values lies
inside the right records."""
MAX_GROWTH = 2
"""A working `each` or `rows` rule may find this many times the known number of records."""
EXTRA_RECORDS = 2
"""The number of records that a working `each` or `rows` rule may find beyond `MAX_GROWTH`."""

# Choosing a new `each` or `rows`

MIN_NEW_COVERAGE = 0.6
"""A new `each` or `rows` rule must put more than this part of the known values inside the right
records."""
MIN_COVERAGE_GAIN = 0.15
"""A new `each` or `rows` rule replaces the old rule if the part of the known values that lies in
the right records grows by more than this."""
MAX_SURPLUS_KEPT = Fraction(1, 2)
"""An equally good new `each` or `rows` rule replaces one that finds too many records if its error
in the number of records is under this part of the old rule's."""
MAX_NEW_GROWTH = 3
"""A new `each` or `rows` rule may find at most this many times the known number of records."""
COUNT_WEIGHT = 0.3
"""The bonus in the score of a new `each` or `rows` rule that finds the known number of records."""
SAME_KEYS_WEIGHT = 0.02
"""The bonus in the score of a new record rule that uses `rows` and `until` as the old rule did."""
ORDER_WEIGHT = Fraction(1, 1000)
"""The score that a new `each` or `rows` rule loses for each candidate proposed before it."""
MAX_COUNT_CHANGE = Fraction(1, 4)
"""The user is asked to check a repaired rule if its number of records changed by over this part."""

# Choosing a new `follow`

MAX_LINK_PENALTY = 12
"""The highest penalty, for missed and surplus links, that a new `follow` selector may have."""
