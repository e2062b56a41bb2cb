"""The local models: text in, verdict out. Nothing here imports Django."""
