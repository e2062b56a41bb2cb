"""Write the graphs in `judge/graphs`: one layer of each model, without its weights."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torch.export import Dim
from transformers import BertConfig
from transformers.models.bert.modeling_bert import BertLayer

from memoryportal.judge import sources
from memoryportal.judge.deberta import DENSE, layout_of
from memoryportal.judge.layers import Packing
from memoryportal.judge.runtime import GRAPHS
from memoryportal.judge.training.deberta import TorchLayer, tensors

_ANY = Dim.DYNAMIC
_EXAMPLE = Packing([5, 7, 3])


class WholeNumberLinear(nn.Module):
    """Stands for ONNX Runtime's product with 8-bit weights, which has no operator in torch."""

    weight: Tensor
    weight_scale: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.bias = linear.bias
        self.register_buffer("weight", linear.weight.detach().T.to(torch.int8))
        self.register_buffer("weight_scale", torch.ones(linear.out_features))

    def forward(self, states: Tensor) -> Tensor:
        # The operator has one scale for all tokens, which the largest would use up.
        largest = states.abs().amax(-1, keepdim=True)
        product = torch.onnx.ops.symbolic(
            "com.microsoft::DynamicQuantizeMatMul",
            (states / largest, self.weight, self.weight_scale),
            dtype=states.dtype,
            shape=(*states.shape[:-1], len(self.bias)),
            version=1,
        )
        return product * largest + self.bias


def write_graphs(folder: Path | None) -> None:
    _export_minilm(_config(sources.EMBEDDING_MODEL, folder))
    _export_deberta(_config(sources.INFERENCE_MODEL, folder))


def _export_minilm(config: Mapping[str, Any]) -> None:
    layer = BertLayer(BertConfig.from_dict(dict(config), attn_implementation="eager"))
    states = torch.zeros(*_EXAMPLE.mask.shape, config["hidden_size"])
    inputs = {"hidden_states": states, "attention_mask": torch.tensor(_EXAMPLE.penalty)}
    varying = {"hidden_states": {0: _ANY, 1: _ANY}, "attention_mask": {0: _ANY, 3: _ANY}}
    _write("minilm", layer, inputs, varying, ["states", "penalty"])
    for name, module in list(layer.named_modules()):
        if isinstance(module, nn.Linear):
            layer.set_submodule(name, WholeNumberLinear(module))
    _write("minilm_int8", layer, inputs, varying, ["states", "penalty"])


def _export_deberta(config: Mapping[str, Any]) -> None:
    layer, layout = TorchLayer(config), tensors(layout_of(_EXAMPLE, config))
    layout_varies = {name: dict.fromkeys(range(each.ndim), _ANY) for name, each in layout.items()}
    layout_varies["penalty"] = {0: _ANY, 3: _ANY}
    update: dict[str, Tensor] = {}
    rank_varies: dict[str, Any] = {}
    for name in DENSE:
        outputs, width = getattr(layer, name).weight.shape
        update |= {f"{name}.down": torch.zeros(width, 2), f"{name}.up": torch.zeros(2, outputs)}
        rank_varies |= {f"{name}.down": {1: _ANY}, f"{name}.up": {0: _ANY}}
    states = torch.zeros(sum(_EXAMPLE.lengths), config["hidden_size"])
    inputs = {"states": states, "layout": layout, "update": update}
    varying = {"states": {0: _ANY}, "layout": layout_varies, "update": rank_varies}
    _write("deberta", layer, inputs, varying, ["states", *layout, *update])


def _config(source: sources.Source, folder: Path | None) -> dict[str, Any]:
    return dict(json.loads((sources.locate(source, folder) / sources.CONFIG).read_bytes()))


def _write(
    name: str, layer: nn.Module, inputs: dict[str, Any], varying: dict[str, Any], names: list[str]
) -> None:
    # The optimiser would fold the weights, here arbitrary ones, into constants of other names.
    program = torch.onnx.export(
        layer.eval(), kwargs=inputs, dynamic_shapes=varying, input_names=names, optimize=False
    )
    assert program is not None
    model = program.model_proto
    _leave_out(model.graph, layer.state_dict())
    # Notes on each node name the files of the machine that exported it.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        part.ClearField("metadata_props")
    onnx.save(model, GRAPHS / f"{name}.onnx")


def _leave_out(graph: onnx.GraphProto, weights: Mapping[str, Tensor]) -> None:
    for tensor in graph.initializer:
        tensor.ClearField("metadata_props")
        if tensor.name in weights:
            onnx.external_data_helper.set_external_data(tensor, sources.WEIGHTS)
            tensor.ClearField("raw_data")
