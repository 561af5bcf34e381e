"""Turns a BERT model's safetensors into an int8 ONNX graph and a table of token vectors.

The table is four fifths of a multilingual model. Kept outside the graph, it can stay on disk, and
only the rows of the tokens in use are read. Run as a program, so that the memory which the
conversion needs is given back: `python -m hearth.text.conversion WEIGHTS CONFIG GRAPH TABLE`.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

Weights = dict[str, NDArray[np.float32]]

_RUNTIME = "com.microsoft"  # the domain of onnxruntime's fused operators
_FUSED = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention"}
# With eight bits, the integer products overflow on x86 processors that lack VNNI.
_LARGEST_WEIGHT = 63


class _GraphBuilder:
    def __init__(self, weights: Weights, heads: int, epsilon: float) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights, self._heads, self._epsilon = weights, heads, epsilon

    def embeddings(self, tokens: str, positions: str) -> str:
        places = self._weights["embeddings.position_embeddings.weight"]
        segment = self._weights["embeddings.token_type_embeddings.weight"][0]
        offsets = self._node("Gather", self._constant(places + segment), positions)
        return self._add_and_normalise(tokens, offsets, "embeddings")

    def layer(self, states: str, name: str) -> str:
        parts = ("query", "key", "value")
        projected = [self._dense(states, f"{name}.attention.self.{part}") for part in parts]
        attended = self._node("MultiHeadAttention", *projected, num_heads=self._heads)
        attended = self._dense(attended, f"{name}.attention.output.dense")
        states = self._add_and_normalise(states, attended, f"{name}.attention.output")
        inner = self._node("Gelu", self._dense(states, f"{name}.intermediate.dense"))
        outer = self._dense(inner, f"{name}.output.dense")
        return self._add_and_normalise(states, outer, f"{name}.output")

    def _dense(self, states: str, name: str) -> str:
        rows, scales = _quantised(self._weights[f"{name}.weight"], _LARGEST_WEIGHT)
        matrix, bias = self._constant(rows.T), self._constant(self._weights[f"{name}.bias"])
        return self._node("DynamicQuantizeMatMul", states, matrix, self._constant(scales), "", bias)

    def _add_and_normalise(self, left: str, right: str, name: str) -> str:
        scale = self._constant(self._weights[f"{name}.LayerNorm.weight"])
        bias = self._constant(self._weights[f"{name}.LayerNorm.bias"])
        total = self._node("Add", left, right)
        return self._node("LayerNormalization", total, scale, bias, epsilon=self._epsilon)

    def _constant(self, array: NDArray[np.float32] | NDArray[np.int8]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name, domain = f"node{len(self.nodes)}", _RUNTIME if operator in _FUSED else ""
        self.nodes.append(
            helper.make_node(operator, inputs, [name], None, None, domain, **attributes)
        )
        return name


def convert(weights_file: Path, config_file: Path, graph_file: Path, table_file: Path) -> None:
    weights, config = load_file(weights_file), json.loads(config_file.read_bytes())
    width = config["hidden_size"]

    table = np.empty(config["vocab_size"], [("row", np.int8, width), ("scale", np.float32)])
    table["row"], table["scale"] = _quantised(weights["embeddings.word_embeddings.weight"], 127)
    np.save(table_file, table)

    builder = _GraphBuilder(weights, config["num_attention_heads"], config["layer_norm_eps"])
    states = builder.embeddings("tokens", "positions")
    for number in range(config["num_hidden_layers"]):
        states = builder.layer(states, f"encoder.layer.{number}")
    inputs = [
        helper.make_tensor_value_info("tokens", TensorProto.FLOAT, [1, "length", width]),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["length"]),
    ]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "length", width])
    graph = helper.make_graph(builder.nodes, "encoder", inputs, [output], builder.constants)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=8), graph_file)


def _quantised(
    matrix: NDArray[np.float32], largest: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and for each row the scale that restores it. Overwrites `matrix`."""
    scales = np.maximum(matrix.max(axis=1), -matrix.min(axis=1)) / largest
    matrix /= scales[:, np.newaxis]
    return np.rint(matrix, out=matrix).astype(np.int8), scales


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
