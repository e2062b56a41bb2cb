"""What doctor and scan report."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from memoryportal.client.terminal import say

OK, NOTE, PROBLEM = "ok", "note", "PROBLEM"


class Finding(NamedTuple):
    level: str
    text: str


def report(findings: Iterable[Finding]) -> int:
    """Show each as it comes. Returns the exit status."""
    status = 0
    for finding in findings:
        say(f"{finding.level:<8} {finding.text}")
        status |= finding.level == PROBLEM
    return status
