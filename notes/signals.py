from django.dispatch import Signal

# Sent inside the transaction with `note`, `event` (an `Event`), `actor` (None for the portal
# itself) and `conflicts_with` (a pin that the writer says this note contradicts, or None).
note_saved = Signal()
