"""Trains one of the referee's networks on a rendered set, and writes its checkpoint.

python -m calibration.referee.train NAME DATA OUT --steps N
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from calibration.referee import losses, models
from calibration.referee.restore import restore
from calibration.referee.samples import StoredRoom

Task = tuple[
    dict[str, type[nn.Module]], Callable[[nn.ModuleDict, Sequence[StoredRoom], Generator], losses.Losses]
]
TASKS: dict[str, Task] = {
    "detector": ({"detector": models.Detector}, losses.detector_losses),
    "spot_checker": ({"spot_checker": models.SpotChecker}, partial(losses.spot_losses, hard=[])),
    "recogniser": (
        {"describer": models.Describer, "recogniser": models.Recogniser},
        losses.recognition_losses,
    ),
}
_REPORT_STEPS = 200


class _Muon:
    """Momentum with orthogonalised steps, for convolutions. PyTorch's own takes only matrices."""

    def __init__(self, weights: Iterable[Tensor]) -> None:
        self._momenta = {weight: torch.zeros_like(weight) for weight in weights}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, momentum in self._momenta.items():
            assert weight.grad is not None
            momentum.mul_(0.9).add_(weight.grad)
            step = weight.grad.add(momentum, alpha=0.9).flatten(1)
            step /= step.norm() + 1e-9
            for _ in range(4):
                square = step @ step.T
                step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
            weight.mul_(1 - 0.1 * rate).sub_(step.view(weight.shape), alpha=rate)


def train(
    name: str,
    data: Path,
    steps: int,
    seed: int = 0,
    start: Path | None = None,
    peak: float = 1,
    bfloat16: bool = False,
) -> nn.ModuleDict:
    """`start` is a folder of exported weights to go on from, and `peak` scales the learning rates."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    kinds, batch_losses = TASKS[name]
    networks = nn.ModuleDict({part: kind() for part, kind in kinds.items()})
    rooms = [StoredRoom(path.parent) for path in sorted(data.glob("*/labels.npz"))]
    if start:
        restore(networks, start, lambda: batch_losses(networks, rooms, rng))
        # The recogniser's batches have two rooms, so their statistics tell it things that play will not.
        # A second run keeps its normalisation fixed, as it is in play.
        networks.train(name != "recogniser")
    networks.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    filters = {weight for weight in networks.parameters() if weight.ndim == 4 and len(weight) >= 16}
    muon = _Muon(weight for weight in networks.parameters() if weight in filters)
    adam = torch.optim.AdamW(
        [weight for weight in networks.parameters() if weight not in filters], fused=True
    )
    recent: Counter[str] = Counter()
    for step in range(steps):
        rate = peak * min((step + 1) / 40, 1, 0.01 + 1.15 * (1 - step / steps))
        adam.param_groups[0]["lr"] = 0.002 * rate
        with torch.autocast("cpu", enabled=bfloat16):
            parts = batch_losses(networks, rooms, rng)
        networks.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(networks.parameters(), 5, error_if_nonfinite=True)
        adam.step()
        muon.step(0.007 * rate)
        recent.update({part: loss.item() / _REPORT_STEPS for part, loss in parts.items()})
        if (step + 1) % _REPORT_STEPS == 0:
            figures = " ".join(f"{part} {loss:.3f}" for part, loss in recent.items())
            print(f"step {step + 1}, {time.process_time():.0f} s: {figures}", flush=True)
            recent.clear()
    return networks.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=TASKS)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=Path)
    parser.add_argument("--peak", type=float, default=1)
    parser.add_argument("--bfloat16", action="store_true", help="a third faster, if the processor has it")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    networks = train(
        options.name, options.data, options.steps, options.seed, options.start, options.peak, options.bfloat16
    )
    torch.save(networks.state_dict(), options.out)


if __name__ == "__main__":
    main()
