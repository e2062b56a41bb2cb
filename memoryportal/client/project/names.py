"""Where project memory lies. The session-start hook reads this, so it imports nothing."""

STATE = "docs/CURRENT_STATE.md"
WORKLOG = "docs/WORKLOG.md"
RUNS = "docs/runs"
PROJECT_MEMORY = (STATE, WORKLOG, RUNS)
