"""A layer of the larger model in torch: adapters are trained on it, and its graph is exported.

It computes what transformers' DebertaV2Layer does. That one cannot keep an adapter off the
relative positions, and it spends its dense layers on padding.
"""

import math
from collections.abc import Mapping
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from memoryportal.judge.deberta import ADAPTED_LAYERS, DENSE, Deberta, layer_weights, layout_of
from memoryportal.judge.layers import Array, Packing
from memoryportal.judge.training.layers import Dense, has_bfloat16

Tensors = Mapping[str, Tensor]


class TorchLayer(nn.Module):
    position_queries: Tensor
    position_keys: Tensor

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        width, inner = config["hidden_size"], config["intermediate_size"]
        self.heads: int = config["num_attention_heads"]
        self.attend, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.expand, self.reduce = nn.Linear(width, inner), nn.Linear(inner, width)
        self.attention_norm = nn.LayerNorm(width, config["layer_norm_eps"])
        self.output_norm = nn.LayerNorm(width, config["layer_norm_eps"])
        table = (2 * config["position_buckets"], self.heads, width // self.heads)
        for name in ("position_queries", "position_keys"):
            self.register_buffer(name, torch.zeros(table))

    def forward(self, states: Tensor, layout: Tensors, update: Tensors) -> Tensor:
        def project(name: str, inputs: Tensor) -> Tensor:
            projected: Tensor = getattr(self, name)(inputs)
            if update:
                return projected + inputs @ update[f"{name}.down"] @ update[f"{name}.up"]
            return projected

        attended = self._attend(project("attend", states), layout)
        states = self.attention_norm(states + project("mix", attended))
        expanded = functional.gelu(project("expand", states))
        result: Tensor = self.output_norm(states + project("reduce", expanded))
        return result

    def _attend(self, projected: Tensor, layout: Tensors) -> Tensor:
        padded = functional.embedding(layout["padded_rows"], projected)
        queries, keys, values = (
            part.unflatten(2, (self.heads, -1)).transpose(1, 2) for part in padded.chunk(3, 2)
        )
        lookup = layout["lookup"].expand(*queries.shape[:2], -1, -1)

        def by_position(content: Tensor, table: Tensor) -> Tensor:
            return content @ table.index_select(0, layout["positions"]).permute(1, 2, 0)

        scores = (
            queries @ keys.mT
            + by_position(queries, self.position_keys).gather(-1, lookup)
            + by_position(keys, self.position_queries).gather(-1, lookup.mT).mT
        ) / math.sqrt(3 * queries.shape[-1])
        attended: Tensor = ((scores + layout["penalty"]).softmax(-1) @ values).transpose(1, 2)
        return attended.flatten(2).flatten(0, 1).index_select(0, layout["packed_rows"])


class AdaptedLayers:
    """Layers of a loaded model, through which gradients reach an adapter."""

    def __init__(self, deberta: Deberta, numbers: range = ADAPTED_LAYERS) -> None:
        self._config, self._layers = deberta.config, {}
        self.dense: dict[str, Dense] = {}
        for number in numbers:
            weights = layer_weights(
                deberta.checkpoint.read, number, self._config, deberta.positions
            )
            layer = self._layers[number] = TorchLayer(self._config).requires_grad_(False)
            layer.load_state_dict(tensors(weights))
            for name in DENSE:
                self.dense[f"{number}.{name}"] = Dense(weights.__getitem__, name)
                setattr(layer, name, self.dense[f"{number}.{name}"])

    def speed_up(self) -> Self:
        if has_bfloat16():
            for dense in self.dense.values():
                dense.halve_precision()
        return self

    def __call__(self, frozen_states: Array, packing: Packing, adapter: Tensors) -> Tensor:
        states, layout = torch.as_tensor(frozen_states), tensors(layout_of(packing, self._config))
        for number, layer in self._layers.items():
            own = (name for name in adapter if name.startswith(f"{number}."))
            states = layer(states, layout, {name.partition(".")[2]: adapter[name] for name in own})
        return states


def tensors(arrays: Mapping[str, Any]) -> dict[str, Tensor]:
    return {name: torch.as_tensor(array) for name, array in arrays.items()}
