"""Whether two notes differ in a value. No merge happens then, whatever the model thinks.

It reads English and Turkish by rule, and numbers and identifiers in any language.
"""

from memoryportal.judge.differences.checks import adds_or_negates, between, differ_in_notation_only
from memoryportal.judge.differences.pairs import Difference

__all__ = ["Difference", "adds_or_negates", "between", "differ_in_notation_only"]
