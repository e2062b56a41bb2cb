"""Builds the files in `judge/weights` from the model-labelled examples."""
