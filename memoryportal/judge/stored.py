"""The trained weights that ship with the package, in `judge/weights`."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from safetensors import SafetensorError
from safetensors.numpy import load, save

from memoryportal.judge.layers import Array
from memoryportal.judge.sources import ModelUnavailable

_DIRECTORY = Path(__file__).parent / "weights"


def read(name: str) -> dict[str, Array]:
    try:
        tensors = load((_DIRECTORY / f"{name}.safetensors").read_bytes())
    except (OSError, SafetensorError) as error:
        reason = f"The {name} weights are missing or damaged. Reinstall Memory Portal."
        raise ModelUnavailable(reason) from error
    return {key: tensor.astype(np.float32) for key, tensor in tensors.items()}


def write(name: str, tensors: Mapping[str, ArrayLike]) -> None:
    content = save({key: np.asarray(tensor, order="C") for key, tensor in tensors.items()})
    (_DIRECTORY / f"{name}.safetensors").write_bytes(content)
