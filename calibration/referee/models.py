"""The referee's networks. None of them knows any furniture: each compares with what was taught."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tablekeeper.vision.crops import CELL_PX, RING_ANGLES, RING_RADII, SPOT_CROP_PX
from tablekeeper.vision.networks import DESCRIPTION_SIZE, EVIDENCE_SIZE

TURN_STEPS = RING_ANGLES // 2
_SPOT_CELLS = SPOT_CROP_PX // CELL_PX
_MATCHED_CELLS = 144
"""Of a crop's 400. That holds 99 taught pieces in 100, and the rest lose only cells of their edge."""
_RING_CHANNELS = 24
_IDENTITY_CHANNELS = DESCRIPTION_SIZE - _RING_CHANNELS * TURN_STEPS - 1


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, dilation * ((size - 1) // 2), dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, features: Tensor) -> Tensor:
        return features.add(self.layers(features))


class Detector(nn.Module):
    """A U-Net from a view and its background to what is new in each cell.

    Its planes are the logits of furniture, intruder and carpet; the way to the piece's foot in
    pixels, with the logarithm of that way's likely error; and the height.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(9, 32, 4, 2), _Residual(_layer(32, 32)))
        self.middle = nn.Sequential(
            _layer(32, 48, 3, 2), _Residual(_layer(48, 48)), _Residual(_layer(48, 48))
        )
        self.coarse = nn.Sequential(
            _layer(48, 80, 3, 2), *(_Residual(_layer(80, 80, dilation=step)) for step in (1, 2, 1))
        )
        self.from_coarse = nn.Conv2d(80, 48, 1)
        self.middle_again = _layer(48, 48)
        self.from_middle = nn.Conv2d(48, 32, 1)
        self.head = nn.Sequential(_layer(32, 32), nn.Conv2d(32, 7, 1))
        self.units = nn.Buffer(torch.tensor([2.0, 2, 2, 16, 16, 1, 30])[:, None, None])

    def forward(self, planes: Tensor) -> Tensor:
        fine = self.fine(planes)
        middle = self.middle(fine)
        middle = self.middle_again(middle + _doubled(self.from_coarse(self.coarse(middle))))
        cells = self.head(fine + _doubled(self.from_middle(middle))) * self.units
        logits, to_axis, spread, height = cells.split([3, 2, 1, 1], dim=1)
        # Geometry knows how far a point at some height leans, so the network need not learn it.
        leans = planes[:, -2:, ::2, ::2] / 3
        return torch.cat([logits, to_axis - height * leans, spread, height], dim=1)


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2)


class SpotChecker(nn.Module):
    """Matches each cell of a taught piece to the cells near it in the live crop.

    It gives the logits of same, door differs and other; and the piece's motion about the crop's middle,
    in pixels and radians. The rest is for the training, which learns far faster from an answer for each cell:
    which are matched and to what, its height, and the logits that it differs and that it is an open door.
    """

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Sequential(_layer(3, 16, 4, 2), _layer(16, 48, 4, 2), _Residual(_layer(48, 48)))
        self.keys = nn.Conv2d(48, 32, 1)
        self.compare = nn.Sequential(
            _layer(3 * 48 + 13, 48, 1), *(_Residual(_layer(48, 48)) for _ in range(2))
        )
        self.summary = nn.Sequential(
            _layer(48, 48, 3, 2), *(_Residual(_layer(48, 48, dilation=step)) for step in (2, 1))
        )
        self.per_cell = nn.Sequential(_layer(48, 32, 1), nn.Conv2d(32, 4, 1))
        self.head = nn.Sequential(nn.Linear(3 * 48 + 6 + 3, 64), nn.SiLU(), nn.Linear(64, 6))
        steps = torch.arange(_SPOT_CELLS) - (_SPOT_CELLS - 1) / 2
        self.cells = nn.Buffer(torch.cartesian_prod(steps, steps).flip(1).T.contiguous())
        self.nearness = nn.Buffer(-((torch.cdist(self.cells.T, self.cells.T) / 4.5) ** 4).clamp(max=30))

    def forward(
        self, taught: Tensor, seen: Tensor, masks: Tensor, leans: Tensor, zoom: Tensor
    ) -> tuple[Tensor, ...]:
        """`masks` has the taught piece's, and that of all the furniture in the live crop."""
        features = self.features(torch.cat([taught, seen]))
        own, live = features.flatten(2).chunk(2)
        mask, live_mask = masks.flatten(2).chunk(2, dim=1)
        keys, live_keys = functional.normalize(self.keys(features), dim=1).flatten(2).chunk(2)
        chosen = mask.topk(_MATCHED_CELLS, dim=2).indices
        chosen_keys = keys.gather(2, chosen.expand(-1, keys.shape[1], -1)).transpose(1, 2)
        matches = torch.baddbmm(self.nearness[chosen[:, 0]], 20 * chosen_keys, live_keys).softmax(dim=2)
        cells = self.cells.expand(live.shape[0], -1, -1)
        values = torch.cat([live, live_keys, cells, live_mask], dim=1)
        fetched = values.scatter(2, chosen.expand(-1, values.shape[1], -1), values @ matches.transpose(1, 2))
        matched, matched_keys, places, matched_mask = fetched.split([48, 32, 2, 1], dim=1)
        flow = places - cells
        likeness = [4 * (keys * other).sum(dim=1, keepdim=True) - 3 for other in (matched_keys, live_keys)]
        lean_change = leans[:, 1] - leans[:, 0]
        camera = torch.cat([3 * leans[:, 0], 8 * lean_change, zoom - 1.5], dim=1)[..., None].expand(
            -1, -1, flow.shape[2]
        )
        parts = [
            own * mask,
            (own - matched).abs() * mask,
            (live - own) * live_mask,
            *(each * mask for each in likeness),
        ]
        parts += [
            flow * mask,
            2 * mask,
            2 * live_mask,
            3 * (live_mask - mask).relu(),
            matched_mask * mask,
            camera,
        ]
        compared = self.compare(
            torch.cat(parts, dim=1)
            .unflatten(2, masks.shape[2:])
            .contiguous(memory_format=torch.channels_last)
        )
        summary = self.summary(compared)
        trust, heights, faults = (
            self.per_cell(compared + _doubled(summary)).flatten(2).split([1, 1, 2], dim=1)
        )
        heights = 8 + 4 * heights
        fitted = self._rigid_fit(
            flow - heights * lean_change[..., None], (trust + (mask + 1e-4).log()).softmax(dim=2)
        )
        share = mask / (mask.sum(dim=2, keepdim=True) + 1e-3)
        faults = 2 * faults
        pooled = [
            summary.mean(dim=(2, 3)),
            summary.amax(dim=(2, 3)) / 3,
            (compared.flatten(2) * share).sum(dim=2),
        ]
        pooled += [faults.amax(dim=2), (faults * share).sum(dim=2), (faults.sigmoid().sum(dim=2) + 0.1).log()]
        strays = fitted.abs() * fitted.new_tensor([0.5, 0.5, 4])
        logits, correction = self.head(torch.cat([*pooled, strays], dim=1)).chunk(2, dim=1)
        motion = fitted * (1 + 0.3 * correction) * fitted.new_tensor([CELL_PX, CELL_PX, 1])
        return 2 * logits, motion, chosen, matches, heights, faults

    def _rigid_fit(self, flow: Tensor, weights: Tensor) -> Tensor:
        """The shift and the small turn that explain the flow best."""
        middle, shift = ((each * weights).sum(dim=2, keepdim=True) for each in (self.cells, flow))
        arms = self.cells - middle
        torque = arms[:, :1] * flow[:, 1:] - arms[:, 1:] * flow[:, :1]
        turn = (torque * weights).sum(dim=2) / ((arms.square() * weights).sum(dim=(1, 2))[:, None] + 0.3)
        return torch.cat([shift[:, 0] + turn * middle[:, 1], shift[:, 1] - turn * middle[:, 0], turn], dim=1)


class _RingLayer(nn.Module):
    """A convolution that wraps round the angles."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        size: tuple[int, int],
        stride: tuple[int, int] = (1, 1),
        radial_padding: int = 1,
    ) -> None:
        super().__init__()
        self.reach = size[0] // 2
        convolution = nn.Conv2d(inputs, outputs, size, stride, (0, radial_padding), bias=False)
        self.layers = nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))

    def forward(self, rings: Tensor) -> Tensor:
        wrapped: Tensor = self.layers(
            torch.cat([rings[:, :, -self.reach :], rings, rings[:, :, : self.reach]], dim=2)
        )
        return wrapped


class Describer(nn.Module):
    """From an unrolled thing to one row: its look at each angle, its identity, and the logit of upright."""

    def __init__(self) -> None:
        super().__init__()
        self.local = nn.Sequential(
            _RingLayer(6, 24, (3, 4), (1, 2)),
            _RingLayer(24, 48, (5, 3), (2, 1)),
            _RingLayer(48, 48, (3, 4), (1, 2)),
            _Residual(_RingLayer(48, 48, (3, 3))),
            _RingLayer(48, 128, (3, RING_RADII // 4), radial_padding=0),
            _Residual(_RingLayer(128, 128, (5, 1), radial_padding=0)),
        )
        self.across = _layer(5 * 128, 128, 1)
        self.look = nn.Conv2d(128, _RING_CHANNELS, 1)
        self.whole = nn.Sequential(nn.Linear(256, 128), nn.ReLU(), nn.Linear(128, _IDENTITY_CHANNELS + 1))

    def forward(self, planes: Tensor) -> Tensor:
        rings = self.local(planes)
        quarters = [rings.roll(quarter * TURN_STEPS // 4, dims=2) for quarter in range(4)]
        rings = rings + self.across(
            torch.cat([*quarters, rings.mean(dim=2, keepdim=True).expand_as(rings)], dim=1)
        )
        whole = self.whole(torch.cat([rings.mean(dim=(2, 3)), rings.amax(dim=(2, 3))], dim=1))
        look = functional.normalize(self.look(rings).flatten(1), dim=1)
        return torch.cat([look, functional.normalize(whole[:, :-1], dim=1), whole[:, -1:]], dim=1)


class Recogniser(nn.Module):
    """Compares things with taught views. `upright` and `lying` mark each piece's, by thing, piece and view.

    It gives, for each thing and piece, the logits of upright, toppled and another piece; and for each thing
    and view, the likeness at each clockwise turn, and that of their identities.
    """

    def __init__(self) -> None:
        super().__init__()
        self.head = nn.Sequential(nn.Linear(9, 32), nn.SiLU(), nn.Linear(32, 32), nn.SiLU(), nn.Linear(32, 3))
        steps = torch.arange(TURN_STEPS)
        self.turned = nn.Buffer((steps[:, None] + steps) % TURN_STEPS)

    def forward(
        self, things: Tensor, views: Tensor, upright: Tensor, lying: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        sizes = [_RING_CHANNELS * TURN_STEPS, _IDENTITY_CHANNELS, 1]
        look, identity, stands = things.split(sizes, dim=1)
        taught_look, taught_identity, taught_stands = views.split(sizes, dim=1)
        turned_back = (
            look.unflatten(1, (_RING_CHANNELS, TURN_STEPS))[:, :, self.turned].transpose(1, 2).flatten(2)
        )
        likeness = (turned_back @ taught_look.T).transpose(1, 2)
        kinship = identity @ taught_identity.T
        best = likeness.amax(dim=2)
        count = upright.sum(dim=2)
        evidence = [
            *(
                4 * (score[:, None].clamp(min=0) * marked).amax(dim=2) - 2
                for score in (best, kinship)
                for marked in (upright, lying)
            ),
            lying.amax(dim=2),
            count.clamp(max=3) - 2,
            stands.expand_as(count) / 3,
            (taught_stands.T * upright).sum(dim=2) / count.clamp(min=1) / 3,
            (taught_stands.T * lying).sum(dim=2) / lying.sum(dim=2).clamp(min=1) / 3,
        ]
        return 3 * self.head(torch.stack(evidence, dim=2)), likeness, kinship


class Judge(nn.Sequential):
    """From the evidence about a thing and a piece to the logits of shut, open, turned, toppled and other."""

    def __init__(self) -> None:
        super().__init__(
            nn.Linear(EVIDENCE_SIZE, 32), nn.SiLU(), nn.Linear(32, 32), nn.SiLU(), nn.Linear(32, 5)
        )
