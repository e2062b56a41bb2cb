"""Builds the files in `judge/weights` from the model-labelled examples."""

import os

# oneDNN keeps compiled code for each length of text, a gigabyte in all at its default capacity.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")
