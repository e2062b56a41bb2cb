"""The local models: text in, verdict out. Nothing here imports Django."""

import os

# numpy's products are small here, and its threads would spin on cores that requests need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
