"""An agent with the team's memory. Give it a model, or "test" for none, and a task."""

import sys

from pydantic_ai import Agent

from memoryportal.client import Memory

model, task = sys.argv[1:]
run = Memory().start(query=task)
agent = Agent(model, instructions=run.context)


@agent.tool_plain
def search_memory(query: str) -> list[str]:
    """Find the team's notes on a subject."""
    return [note.text for note in run.search(query)]


@agent.tool_plain
def remember(text: str) -> str:
    """Save one lasting rule or fact for later runs."""
    outcome = run.remember(text)
    return f"{outcome.state} {outcome.message}"


result = agent.run_sync(task)
run.send(task, final=True)
print(result.output)
