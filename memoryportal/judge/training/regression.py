"""Linear classifiers, returned as plain tensors."""

from collections.abc import Sequence

import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor


def fit_standardised(features: Tensor, labels: Sequence[int], strength: float) -> dict[str, Tensor]:
    """Its logits are `(features - centre) / spread @ head + bias`. Less strength, less overfit."""
    centre, spread = features.mean(0), features.std(0)
    standardised = ((features - centre) / spread).double().numpy()
    fitted = LogisticRegression(C=strength, max_iter=1000).fit(standardised, labels)
    return {
        "centre": centre,
        "spread": spread,
        "head": torch.tensor(fitted.coef_.T).float().contiguous(),
        "bias": torch.tensor(fitted.intercept_).float(),
    }


def fit_ridge(blocks: Sequence[Tensor], labels: Sequence[int]) -> tuple[Tensor, Tensor]:
    """A matrix and a bias that score each label. Every block of features counts alike."""
    features = torch.cat(list(blocks), dim=1).double()
    centre = features.mean(0)
    spread = torch.cat([block.std(0) * (block.shape[1] * len(blocks)) ** 0.5 for block in blocks])
    scaled = (features - centre) / spread
    targets = torch.nn.functional.one_hot(torch.tensor(labels)).double()
    # With fewer examples than features, the dual problem is the smaller one.
    duals = torch.linalg.solve(
        scaled @ scaled.T + torch.eye(len(labels)), targets - targets.mean(0)
    )
    matrix = scaled.T @ duals / spread[:, None]
    return matrix.float(), (targets.mean(0) - centre @ matrix).float()
