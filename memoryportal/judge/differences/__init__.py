"""Whether two notes differ in a value. No merge happens then, whatever the model thinks.

It reads English and Turkish by rule, and numbers and identifiers in any language.
"""

from memoryportal.judge.differences.checks import (
    Difference,
    between,
    differ_in_notation_only,
)

__all__ = ["Difference", "between", "differ_in_notation_only"]
