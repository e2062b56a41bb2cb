from django.dispatch import Signal

# Sent with `job` when it has failed by a fault of its own, and not by an outage.
job_failed = Signal()
