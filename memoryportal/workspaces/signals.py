from django.dispatch import Signal

# Sent with `workspace` and `kind`, in the transaction that tells its admins of its state.
admins_told = Signal()
