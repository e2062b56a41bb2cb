"""memoryctl, and `Memory` for agents. They run on Python 3.9 with the standard library alone."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memoryportal.client.memory import Memory as Memory
    from memoryportal.client.memory import Note as Note
    from memoryportal.client.memory import Outcome as Outcome
    from memoryportal.client.memory import Run as Run
else:

    def __getattr__(name: str) -> object:
        """Not imported above, since every hook would pay for it."""
        if name not in ("Memory", "Note", "Outcome", "Run"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from memoryportal.client import memory

        return getattr(memory, name)
