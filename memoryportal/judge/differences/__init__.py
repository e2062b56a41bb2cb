"""Whether two notes differ in a value. No merge happens then, whatever the model thinks.

It reads English and Turkish by rule, and numbers and identifiers in any language.
"""

from memoryportal.judge.differences.checks import Difference, between

__all__ = ["Difference", "between"]
