"""Deliveries filmed in invented rooms, with moving hands and sticks."""

from dataclasses import dataclass, field, replace
from itertools import cycle

import numpy as np

from calibration.referee import arrangements, conditions
from tablekeeper.bench.render.hands import invent_hand, invent_stick
from tablekeeper.bench.render.put import Put
from tablekeeper.bench.render.scene import Thing
from tablekeeper.bench.render.solids import about
from tablekeeper.devices.camera.frames import as_jpeg

CARPET_FAULTS = ("carpet turned", "carpet shifted", "carpet missing")
GAPS = ("lens covered", "camera frozen", "camera unplugged")
FAULTS = (
    *CARPET_FAULTS,
    *GAPS,
    "one of two alike",
    "drop",
    "toppled neighbour",
    "open drawer",
    "facing the wall",
)
GAP_S = 6


@dataclass(frozen=True, eq=False)
class Shot:
    """One arrangement, and how long it lasts. `tips` are those of the two sticks, if they reach in."""

    puts: dict
    tips: tuple = ()
    seconds: float = 0.2
    gap: str | None = None


@dataclass
class Delivery:
    fault: str | None
    carried: list
    delivered: list
    # By piece, how it starts in the stack, if not on its feet.
    tipped: dict = field(default_factory=dict)
    shots: list = field(default_factory=list)


def between(start, end, share, **changes):
    turn_deg = (end.clockwise_deg - start.clockwise_deg + 180) % 360 - 180
    x, y = (first + share * (last - first) for first, last in ((start.x, end.x), (start.y, end.y)))
    return replace(end, x=x, y=y, clockwise_deg=start.clockwise_deg + share * turn_deg, **changes)


def grip(room, name, put):
    reach_mm = room.pieces[name].size_mm[:2].min() / 2
    return tuple((put.x, put.y + side * reach_mm, put.z + 8) for side in (-1, 1))


class Director:
    """Makes up one delivery. `script` is None if the room cannot show that fault."""

    def __init__(self, room, fault):
        self.room = room
        self.rng = room.rng
        self.fault = fault
        names = [str(name) for name in self.rng.permutation(list(room.pieces))]
        if fault == "open drawer":
            names.sort(key=lambda name: room.pieces[name].door is None)
        count = 1 if fault == "one of two alike" else self.rng.integers(1, 4)
        earlier = names[count : count + self.rng.integers(fault == "toppled neighbour", 5)]
        self.subject = names[0]
        carried = sorted(names[:count], key=lambda name: -room.pieces[name].size_mm[:2].prod())
        falls = {name: self.rng.choice([None, "head", "side"]) for name in carried[1:]}
        self.delivery = Delivery(
            fault, carried, earlier, {name: fall for name, fall in falls.items() if fall}
        )
        self.puts = {name: self._on_its_spot(name) for name in earlier}

    def script(self):
        ends = {name: self._end_of(name) for name in self.delivery.carried}
        if None in ends.values():
            return None
        self._shoot(seconds=0.8)
        self._carry_in()
        if self.fault in GAPS:
            self.delivery.shots.append(replace(self.delivery.shots[-1], seconds=GAP_S, gap=self.fault))
        self._unstack()
        if self.fault == "drop":
            self._knock_over(self.subject)
        if self.rng.random() < 0.4:
            self._shoot(seconds=0.8)
        for name, end in ends.items():
            start = self.puts[name]
            for share in (0.3, 0.7, 1):
                self.puts[name] = between(start, end, share)
                self._shoot(grip(self.room, name, self.puts[name]))
        if self.fault == "toppled neighbour":
            self._knock_over(self.delivery.delivered[0])
        self._shoot(seconds=5)
        return self.delivery

    def _shoot(self, tips=(), seconds=0.2):
        self.delivery.shots.append(Shot(dict(self.puts), tips, seconds))

    def _on_its_spot(self, name):
        return arrangements.some_put(self.room, name, "placed", None)

    def _end_of(self, name):
        put = self._on_its_spot(name)
        piece = self.room.pieces[name]
        if name == self.subject and self.fault == "open drawer":
            return replace(put, opening=self.rng.uniform(0.5, 1)) if piece.door else None
        if name == self.subject and self.fault == "facing the wall":
            put = replace(put, clockwise_deg=put.clockwise_deg + 180)
            turn_deg = arrangements.apparent_turn_deg(piece, put, self.room.spots[name], self.room.lens.eye)
            return put if turn_deg and abs(turn_deg) > 90 else None
        return put

    def _stack_at(self, base):
        for name in self.delivery.carried:
            self.puts[name] = replace(base, fall=self.delivery.tipped.get(name))
            base = replace(base, z=self.room.pieces[name].top_mm(self.puts[name]) - 1)

    def _carry_in(self):
        room = self.room
        spots = np.array([(spot.x, spot.y) for spot in room.spots.values()])
        doors = [(x, share * room.depth) for x in (0, room.width) for share in np.linspace(0.2, 0.8, 7)]
        door = Put(
            *max(doors, key=lambda door: np.linalg.norm(spots - door, axis=1).min()), self.rng.uniform(0, 360)
        )
        base = self.delivery.carried[0]
        if len(self.delivery.carried) > 1 and self.rng.random() < 0.5:
            self._stack_at(arrangements.nudged(self.rng, door, 0, 8, 0))
            self._shoot(seconds=0.8)
        landing = arrangements.nudged(
            self.rng, replace(room.carpet_home, clockwise_deg=door.clockwise_deg), 0, 8, 0
        )
        height_mm = self.rng.uniform(10, 35)
        for share in (0.1, 0.35, 0.65, 0.9, 1):
            self._stack_at(between(door, landing, share, z=height_mm * (share < 1) + 0.7))
            # Carriers often hold still for a moment on the way.
            pauses = share == 0.65 and self.rng.random() < 0.3
            self._shoot(grip(room, base, self.puts[base]), 0.8 if pauses else 0.2)

    def _unstack(self):
        for name in reversed(self.delivery.carried[1:]):
            start = self.puts[name]
            end = self._free_place(name, replace(start, z=0.7, fall=None))
            for put in (between(start, end, 0.6, z=start.z, fall=start.fall), end):
                self.puts[name] = put
                self._shoot(grip(self.room, name, put))

    def _free_place(self, name, put):
        """The nearest."""
        taken = [
            self.room.pieces[other].footprint(each) for other, each in self.puts.items() if other != name
        ]
        places = (
            arrangements.nudged(self.rng, put, reach_mm, reach_mm, 0) for reach_mm in np.arange(10, 150, 0.5)
        )
        return next(
            (each for each in places if self.room.fits(self.room.pieces[name].footprint(each), taken)), put
        )

    def _knock_over(self, name):
        """It lies for about a second, while the sticks keep moving, and they stand it up again."""
        stood = self.puts[name]
        fall = self.rng.choice(arrangements.falls_of(self.room.pieces[name]))
        lying = self._free_place(name, replace(stood, fall=fall, clockwise_deg=self.rng.uniform(0, 360)))
        self.puts[name] = lying
        for away_mm in (25, 50, 70, 60, 45, 20)[: self.rng.integers(4, 7)]:
            aside = replace(lying, x=lying.x + self.rng.uniform(-15, 15))
            near, far = grip(self.room, name, aside)
            self._shoot(((near[0], near[1] - away_mm, 25), (far[0], far[1] + away_mm, 25)))
        self._shoot(grip(self.room, name, lying))
        self.puts[name] = stood
        self._shoot(grip(self.room, name, stood))


class Camera:
    """One evening's light and mount, which are not those of the lesson, and two carriers."""

    def __init__(self, room, fault):
        rng = room.rng
        self.room = room
        lens = conditions.remounted(room.lens, rng) if rng.random() < 1 / 3 else room.lens
        self.lens = conditions.bumped(lens, tuple(rng.uniform(-12, 12, 2)), rng.uniform(-5, 5))
        self.kind = str(rng.choice(conditions.LIGHTS))
        self.light = conditions.changed_light(self.kind, rng, room.light, self.lens)
        self.sensor = conditions.in_dim_light(room.sensor, rng) if self.kind == "dim-warm" else room.sensor
        wanted = fault.split()[1] if fault in CARPET_FAULTS else "ok"
        carpets = (arrangements.some_carpet(room) for _ in range(1000))
        self.carpet = next(put for state, put in carpets if state == wanted)
        self.arms = [self._arm(heading_deg + rng.uniform(-35, 35)) for heading_deg in (270, 90)]
        self._shot = self._exposures = self._jpeg = None

    def frame(self, shot):
        """As a JPEG, with other noise than the last. None if the camera sends nothing."""
        if shot.gap:
            covered = as_jpeg(self.room.rng.integers(0, 9, (*self.lens.size[::-1], 3), np.uint8))
            return {"lens covered": covered, "camera frozen": self._jpeg}.get(shot.gap)
        if shot is not self._shot:
            arms = [
                Thing(solid.moved(by=tip))
                for arm, tip in zip(self.arms, shot.tips, strict=False)
                for solid in arm
            ]
            light = self.room.light_reaching(self.lens, shot.puts, self.carpet, arms, self.light)
            self._shot = shot
            self._exposures = cycle(as_jpeg(self.sensor.expose(light, self.room.rng)) for _ in range(3))
        self._jpeg = next(self._exposures)
        return self._jpeg

    def _arm(self, heading_deg):
        rng = self.room.rng
        turn = about(2, heading_deg)
        stick = invent_stick(rng, rng.uniform(150, 220)).moved(turn)
        end = stick.points[:, (turn[:, 0] @ stick.points).argmax()]
        return stick, invent_hand(rng).moved(turn, tuple(end - 70 * turn[:, 0] - [0, 0, 10]))
