"""The trained weights that ship with the package, in `judge/weights`."""

from collections.abc import Mapping
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from memoryportal.judge.sources import ModelUnavailable

_DIRECTORY = Path(__file__).parent / "weights"


def read(name: str) -> dict[str, Tensor]:
    try:
        tensors = load((_DIRECTORY / f"{name}.safetensors").read_bytes())
    except (OSError, SafetensorError) as error:
        reason = f"The {name} weights are missing or damaged. Reinstall Memory Portal."
        raise ModelUnavailable(reason) from error
    return {key: tensor.float() for key, tensor in tensors.items()}


def write(name: str, tensors: Mapping[str, Tensor]) -> None:
    content = save({key: tensor.detach().contiguous() for key, tensor in tensors.items()})
    (_DIRECTORY / f"{name}.safetensors").write_bytes(content)
