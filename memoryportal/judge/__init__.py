"""The local models: text in, verdict out. Nothing here imports Django."""

import os

# oneDNN keeps compiled code for each length of text, a gigabyte in all at its default capacity.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")
# Threads that spin while they wait make a pass several times slower once the cores are shared.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
