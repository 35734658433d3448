"""What the strip should show now, out of everything that the table has asked for. No I/O and no threads."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from tablekeeper.devices.lights.markers import Marker, Step
from tablekeeper.devices.lights.settings import LightSettings


@dataclass(frozen=True)
class Picture:
    markers: tuple[Marker, ...]
    settings: LightSettings
    still: bool


@dataclass
class Plan:
    settings: LightSettings
    markers: tuple[Marker, ...] = ()
    # The layout page's LEDs, which hide everything else.
    pointer: tuple[Marker, ...] | None = None
    held: bool = False
    test_wanted: bool = False
    _steps: deque[Step] = field(default_factory=deque)
    _step_ends_s: float | None = None

    def play(self, steps: Iterable[Step]) -> None:
        self._steps = deque(steps)
        self._step_ends_s = None

    def playing(self) -> bool:
        return bool(self._steps)

    def advance(self, now_s: float) -> None:
        """A step's time starts when it is taken up, so a slow link skips none."""
        if self._step_ends_s is not None and now_s >= self._step_ends_s:
            self._steps.popleft()
            self._step_ends_s = None
        if self._steps and self._step_ends_s is None:
            self._step_ends_s = now_s + self._steps[0][1]

    def next_change_s(self) -> float:
        return float("inf") if self._step_ends_s is None else self._step_ends_s

    def picture(self) -> Picture:
        shown = tuple(self._steps[0][0]) if self._steps else self.markers
        return Picture(shown if self.pointer is None else self.pointer, self.settings, self.held)
