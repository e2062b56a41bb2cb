"""Fit the projection that turns the small model's features into vectors."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from memoryportal.judge import sources
from memoryportal.judge.embedder import project
from memoryportal.judge.layers import Array
from memoryportal.judge.minilm import POOLED_LAYERS, MiniLM
from memoryportal.judge.training.compute import batches, in_parallel
from memoryportal.judge.training.corpus import Pin
from memoryportal.judge.verdicts import Known

_LAYER_WEIGHTS = (0.5, 0.7, 1.0)
_SHRINKAGE = 1.0
_DIMENSIONS = 384


class Features:
    """The small model's features of some texts, stored on disk by those texts."""

    def __init__(self, model: MiniLM, texts: Iterable[str], cache: Path) -> None:
        ordered = sorted(set(texts), key=lambda text: (len(text), text))
        key = repr((sources.EMBEDDING_MODEL.revision, POOLED_LAYERS, ordered))
        path = cache / f"{sha256(key.encode()).hexdigest()}.npy"
        if not path.exists():
            cache.mkdir(parents=True, exist_ok=True)
            np.save(path, np.concatenate(in_parallel(model.features, batches(ordered, 128))))
        self._matrix = np.load(path)
        self._rows = {text: row for row, text in enumerate(ordered)}

    def of(self, texts: Sequence[str]) -> Tensor:
        return torch.from_numpy(self._matrix[[self._rows[text] for text in texts]])

    def projected(self, projection: Mapping[str, Array]) -> dict[str, Known]:
        vectors = project(self._matrix, projection)
        return {text: Known(text, vectors[row]) for text, row in self._rows.items()}


def fit_projection(features: Features, pins: Sequence[Pin]) -> dict[str, Tensor]:
    """Damp the directions in which texts about one subject differ: language, tone, negation.

    This is within-class covariance normalisation, followed by principal components.
    """
    subjects = [
        features.of([pin.pinned, pin.query, *pin.conflict, *pin.duplicate]).double() for pin in pins
    ]
    centre = torch.cat(subjects).mean(0)
    centred = torch.cat(subjects) - centre
    by_layer = centred.view(len(centred), len(POOLED_LAYERS), -1)
    scale = torch.tensor(_LAYER_WEIGHTS) / by_layer.norm(dim=2).mean(0)
    scale = scale.repeat_interleave(by_layer.shape[2])

    deviations = torch.cat([subject - subject.mean(0) for subject in subjects]) * scale
    variances, directions = torch.linalg.eigh(deviations.T @ deviations)
    whitening = scale[:, None] * directions / (variances / variances.mean() + _SHRINKAGE).sqrt()

    whitened = centred @ whitening
    components = torch.linalg.eigh(whitened.T @ whitened).eigenvectors[:, -_DIMENSIONS:]
    return {"centre": centre.float(), "matrix": (whitening @ components).half()}
