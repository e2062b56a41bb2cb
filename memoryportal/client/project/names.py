"""Where project memory lies. The session-start hook reads this, so it imports nothing."""

STATE = "docs/CURRENT_STATE.md"
WORKLOG = "docs/WORKLOG.md"
RUNS = "docs/runs"
PROJECT_MEMORY = (STATE, WORKLOG, RUNS)
ATTRIBUTES = "docs/.gitattributes"
# Set for a close that is let out of an agent's sandbox unasked.
KNOWN_ONLY = "MEMORYPORTAL_KNOWN_CHECKOUT_ONLY"
