"""Runs one layer of a model on ONNX Runtime."""

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnxruntime

from memoryportal.judge.layers import Array

# They hold no weights. `training/export.py` writes them.
GRAPHS = Path(__file__).parent / "graphs"
# One core is left to requests, and short texts gain nothing from more than four.
THREADS = min(max((os.cpu_count() or 1) - 1, 1), 4)

onnxruntime.disable_telemetry_events()


class Graph:
    """A layer at a time, so that loading holds one layer's weights twice and not the model's."""

    def __init__(self, name: str, weights: Mapping[str, Array], *, threads: int = THREADS) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Each layer would keep the working memory of the longest text that it ever read.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        arrays = [np.ascontiguousarray(weight) for weight in weights.values()]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays]
        options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(
            (GRAPHS / f"{name}.onnx").read_bytes(), options, ["CPUExecutionProvider"]
        )

    def __call__(self, inputs: Mapping[str, Array]) -> Array:
        states: Array = self._session.run(None, inputs)[0]
        return states
