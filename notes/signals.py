from django.dispatch import Signal

# Sent inside the transaction with `note`, `event` (an `Event`) and `actor` (None for the portal
# itself). When a writer says that the note contradicts a pin, that pin is `conflicts_with`.
note_saved = Signal()

# With `scope`, inside the transaction: other members see it now.
readers_changed = Signal()

# Sent with the shared `scope`, in the transaction in which a member proposes a note for it.
note_proposed = Signal()
