"""Writes trained checkpoints as the ONNX files that ship.

python -m calibration.referee.export CHECKPOINT... --out host/tablekeeper/vision/weights
"""

import argparse
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from calibration.referee import models
from tablekeeper.vision.crops import CELL_PX, RING_ANGLES, RING_RADII, SPOT_CROP_PX
from tablekeeper.vision.networks import DESCRIPTION_SIZE, EVIDENCE_SIZE

_CROP = (2, 3, SPOT_CROP_PX, SPOT_CROP_PX)
_CELLS = SPOT_CROP_PX // CELL_PX
# Each network's inputs, with an example's shape. The sizes that vary have names.
_INPUTS: dict[str, tuple[type[nn.Module], dict[str, tuple[int | str, ...]]]] = {
    "detector": (models.Detector, {"planes": (1, 9, "rows", "columns")}),
    "spot_checker": (
        models.SpotChecker,
        {
            "taught": ("pairs", *_CROP[1:]),
            "seen": ("pairs", *_CROP[1:]),
            "masks": ("pairs", 2, _CELLS, _CELLS),
            "leans": ("pairs", 2, 2),
            "zoom": ("pairs", 1),
        },
    ),
    "judge": (models.Judge, {"evidence": ("pairs", EVIDENCE_SIZE)}),
    "describer": (models.Describer, {"planes": ("things", 6, RING_ANGLES, RING_RADII)}),
    "recogniser": (
        models.Recogniser,
        {
            "things": ("things", DESCRIPTION_SIZE),
            "views": ("views", DESCRIPTION_SIZE),
            "upright": ("things", "pieces", "views"),
            "lying": ("things", "pieces", "views"),
        },
    ),
}
_EXAMPLE_SIZES = {"rows": 64, "columns": 80, "pairs": 3, "things": 5, "views": 7, "pieces": 4}


class _ForPlay(nn.Module):
    """Without the outputs that only training needs."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs: Tensor | tuple[Tensor, ...] = self.network(*inputs)
        return outputs[:2] if isinstance(outputs, tuple) else (outputs,)


def export(state: dict[str, Tensor], out: Path) -> None:
    for name in {key.partition(".")[0] for key in state}:
        kind, shapes = _INPUTS[name]
        network = nn.ModuleDict({name: kind()})
        network.load_state_dict({key: value for key, value in state.items() if key.startswith(f"{name}.")})
        sizes = [
            [_EXAMPLE_SIZES[size] if isinstance(size, str) else size for size in shape]
            for shape in shapes.values()
        ]
        varying = {
            slot: {axis: size for axis, size in enumerate(shape) if isinstance(size, str)}
            for slot, shape in shapes.items()
        }
        examples = tuple(torch.rand(size) for size in sizes)
        for_play = _ForPlay(network[name]).eval()
        answers = for_play(*examples)
        outputs = [f"answer {number}" for number in range(len(answers))]
        for output, answer in zip(outputs, answers, strict=True):
            varying[output] = {axis: f"{output}, axis {axis}" for axis in range(answer.ndim)}
        with warnings.catch_warnings(category=DeprecationWarning, action="ignore"):
            # The newer exporter writes the paths of its source files into the weights.
            torch.onnx.export(
                for_play,
                examples,
                out / f"{name}.onnx",
                input_names=list(shapes),
                output_names=outputs,
                dynamic_axes=varying,
                opset_version=17,
                dynamo=False,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoints", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    for checkpoint in options.checkpoints:
        export(torch.load(checkpoint), options.out)


if __name__ == "__main__":
    main()
