"""Reads exported weights back into networks that can be trained further."""

from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

_BATCHES = 12


@torch.no_grad()
def restore(networks: nn.ModuleDict, weights: Path, run_batch: Callable[[], object]) -> None:
    """The export folds each normalisation into its convolution. `run_batch` gives the data to part them."""
    networks.eval()
    for name, network in networks.items():
        _load(network, onnx.load(weights / f"{name}.onnx").graph)
    moments: dict[nn.BatchNorm2d, list[Tensor]] = {
        layer: [] for layer in networks.modules() if isinstance(layer, nn.BatchNorm2d)
    }

    def measure(layer: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
        moments[layer].append(torch.stack([inputs[0].pow(power).mean(dim=(0, 2, 3)) for power in (1, 2)]))

    hooks = [layer.register_forward_pre_hook(measure) for layer in moments]
    for _ in range(_BATCHES):
        run_batch()
    for hook, (layer, measured) in zip(hooks, moments.items(), strict=True):
        hook.remove()
        mean, square = torch.stack(measured).mean(dim=0)
        layer.running_mean, layer.running_var = mean, square - mean**2
        layer.bias.add_(layer.weight * mean)
        layer.weight.mul_((layer.running_var + layer.eps).sqrt())


def _load(network: nn.Module, graph: onnx.GraphProto) -> None:
    values = {each.name: torch.tensor(to_array(each)) for each in graph.initializer}
    network.load_state_dict({name.removeprefix("network."): each for name, each in values.items()}, False)
    layers = dict(network.named_modules())
    for node in graph.node:
        if node.op_type not in ("Conv", "MatMul") or not node.input[1].startswith("onnx::"):
            continue
        name = _layer_name(node.name)
        layer, weight = layers[name], values[node.input[1]]
        if isinstance(layer, nn.Linear):
            layer.weight.copy_(weight.T)
            continue
        normalisation = layers[name.removesuffix("0") + "1"]
        assert isinstance(layer, nn.Conv2d)
        assert isinstance(normalisation, nn.BatchNorm2d)
        # The optimiser's steps suit filters of about unit length.
        lengths = weight.flatten(1).norm(dim=1)
        layer.weight.copy_(weight / lengths[:, None, None, None])
        normalisation.weight.copy_(lengths)
        normalisation.bias.copy_(values[node.input[2]])


def _layer_name(node_name: str) -> str:
    """`/network/fine/fine.1/layers/layers.0/layers.0.0/Conv` is the layer `fine.1.layers.0.0`."""
    scopes = node_name.split("/")[2:-1]
    return ".".join(scope.rpartition(".")[2] for scope in scopes)
