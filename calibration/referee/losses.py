"""One batch and its losses, for each network."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from calibration.referee.models import TURN_STEPS
from calibration.referee.samples import Sample, StoredRoom, detector_sample, ring_samples
from calibration.referee.spot_samples import UNLABELLED, mirrored, spot_sample

Losses = dict[str, Tensor]


def _stacked(samples: Sequence[Sample]) -> dict[str, Tensor]:
    batch = {name: torch.from_numpy(np.stack([sample[name] for sample in samples])) for name in samples[0]}
    return {
        name: each.contiguous(memory_format=torch.channels_last) if each.ndim == 4 else each
        for name, each in batch.items()
    }


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.expand_as(values).sum().clamp(min=1)


def _cross_entropy(logits: Tensor, shares: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, shares, reduction="none")


def detector_losses(networks: nn.ModuleDict, rooms: Sequence[StoredRoom], rng: Generator) -> Losses:
    batch = _stacked([detector_sample(rooms[number], rng) for number in rng.integers(len(rooms), size=16)])
    out = networks["detector"](batch["planes"])
    on_piece = batch["furniture"] * batch["to_foot"][:, 0].isfinite()
    error_px = (out[:, 3:5] - batch["to_foot"].nan_to_num()).abs().sum(dim=1)
    spread = out[:, 5].clamp(-1, 3) + 1
    return {
        "furniture": 6 * _cross_entropy(out[:, 0], batch["furniture"]).mean(),
        "intruder": 3 * (_cross_entropy(out[:, 1], batch["intruder"]) * (1 + batch["intruder"])).mean(),
        "carpet": 2 * _mean(_cross_entropy(out[:, 2], batch["carpet"]), batch["carpet_known"][:, None, None]),
        "foot": 0.5 * _mean(error_px * (-spread).exp() + spread, on_piece),
        "height": 0.015 * _mean((out[:, 6] - batch["heights"]).abs(), on_piece),
    }


def spot_losses(
    networks: nn.ModuleDict, rooms: Sequence[StoredRoom], rng: Generator, hard: list[Sample]
) -> Losses:
    """`hard` keeps the samples that went badly. Each comes back once, later and mirrored."""
    samples = [mirrored(hard.pop(rng.integers(len(hard))), rng) for _ in range(12 * (len(hard) > 1000))]
    first_new = len(samples)
    while len(samples) < 32:
        if sample := spot_sample(rooms[int(rng.integers(len(rooms)))], rng):
            samples.append(sample)
    batch = _stacked(samples)
    inputs = (batch[name] for name in ("taught", "seen", "masks", "leans", "zoom"))
    logits, motion, chosen, matches, heights, faults = networks["spot_checker"](*inputs)
    state_losses = functional.cross_entropy(logits, batch["label"], ignore_index=UNLABELLED, reduction="none")
    hard += [samples[first_new + number] for number in state_losses[first_new:].topk(12).indices.tolist()]
    followed = batch["followed"][:, None]
    on_piece = (batch["masks"][:, 0].flatten(1) > 0.7) * followed
    side = batch["flow"].shape[2]
    cells = torch.cartesian_prod(torch.arange(side), torch.arange(side)).flip(1).T
    target = (cells + batch["flow"].flatten(2)).take_along_dim(chosen, 2).clamp(0, side - 1.001)
    corners = target.long()[..., None] + torch.tensor([[0, 1, 0, 1], [0, 0, 1, 1]])[:, None]
    shares = (1 - (corners - target[..., None]).abs()).prod(dim=1)
    right = matches.gather(2, corners[:, 1] * side + corners[:, 0])
    error = (motion - batch["motion"]).abs() * torch.tensor([1, 1, 20])
    return {
        "state": state_losses.mean(),
        "faults": 2
        * _mean(_cross_entropy(faults, batch["faults"].flatten(2)), batch["fault_weights"].flatten(2)),
        "matches": 0.5 * _mean(-((right + 1e-4).log() * shares).sum(dim=2), on_piece.gather(1, chosen[:, 0])),
        "motion": 0.3 * _mean(error, followed),
        "height": 0.05 * _mean((heights[:, 0] - batch["heights"].flatten(1)).abs(), on_piece),
    }


def recognition_losses(networks: nn.ModuleDict, rooms: Sequence[StoredRoom], rng: Generator) -> Losses:
    groups = [ring_samples(rooms[number], rng, 4, 8) for number in rng.integers(len(rooms), size=2)]
    batch = _stacked(
        [sample | {"model": sample["model"] + 100 * n} for n, group in enumerate(groups) for sample in group]
    )
    rows = networks["describer"](batch["planes"])
    stands = batch["fall"] == 0
    others = ~torch.eye(len(rows), dtype=torch.bool)
    kin = batch["model"][:, None] == batch["model"]
    member = batch["model"].unique()[:, None] == batch["model"]
    upright, lying = (
        _some(member & (stands == way) & others[:, None], counts, rng, preferred)
        for way, counts, preferred in (
            (True, [1, 1, 2, 4, 4], batch["at_spot"]),
            (False, [0, 1, 2, 2], ~stands),
        )
    )
    logits, likeness, kinship = networks["recogniser"](rows, rows, upright, lying)
    states = torch.where(member.T, (~stands).long()[:, None], 2)
    same_room = batch["model"].unique() // 100 == batch["model"][:, None] // 100
    state_losses = functional.cross_entropy(logits.transpose(1, 2), states, reduction="none")
    alike = kin & (batch["fall"][:, None] == batch["fall"])
    steps = (batch["angle_deg"][:, None] - batch["angle_deg"]) / 360 * TURN_STEPS
    apart = (torch.arange(TURN_STEPS) - steps[..., None] + TURN_STEPS / 2) % TURN_STEPS - TURN_STEPS / 2
    scores = 16 * likeness
    rivals = scores.masked_fill(alike[..., None], -99).logsumexp(dim=(1, 2))[:, None]
    right = (scores * (1 - apart.abs()).clamp(min=0)).sum(dim=2)
    strangers = (12 * kinship).masked_fill(kin, -99).logsumexp(dim=1, keepdim=True)
    return {
        "state": 2 * _mean(state_losses, (upright.amax(dim=2) * same_room) * (1 + member.T)),
        "look": 0.5 * _mean(torch.logaddexp(scores.logsumexp(dim=2), rivals) - right, alike & others),
        "identity": 0.4 * _mean(functional.softplus(strangers - 12 * kinship), kin & others),
        "upright": _cross_entropy(rows[:, -1], stands.float()).mean(),
    }


def _some(marked: Tensor, counts: Sequence[int], rng: Generator, preferred: Tensor) -> Tensor:
    """A lesson for each thing and piece: a few of the marked views, the preferred ones first as a rule."""
    chances = torch.from_numpy(rng.random(marked.shape)) + 0.5 * preferred + 2 * marked
    ranks = chances.argsort(dim=2, descending=True).argsort(dim=2)
    return (marked & (ranks < torch.from_numpy(rng.choice(counts, (*marked.shape[:2], 1))))).float()
