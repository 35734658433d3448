"""Makes a layout by asking the owner to move one light to each place in turn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from tablekeeper.core.words import Text
from tablekeeper.devices.lights.layout import LIT_BUTTONS, Layout
from tablekeeper.devices.lights.settings import LightSettings


@dataclass(frozen=True)
class Stop:
    place: Text
    # Where the present layout has it, so that a right layout needs only OK.
    expected_led: int


@dataclass(frozen=True)
class Guide:
    stops: tuple[Stop, ...]
    # The LEDs that the light may be moved to.
    leds: tuple[int, ...]
    build: Callable[[Sequence[int]], Layout]
    led: int
    answers: tuple[int, ...] = ()

    @property
    def is_done(self) -> bool:
        return len(self.answers) == len(self.stops)

    def moved(self, steps: int) -> "Guide":
        return replace(self, led=self.leds[(self.leds.index(self.led) + steps) % len(self.leds)])

    def confirmed(self) -> "Guide":
        answered = replace(self, answers=(*self.answers, self.led))
        if answered.is_done:
            return answered
        # If this place was three LEDs further on than expected, the next one probably is too.
        here, following = self.stops[len(self.answers) : len(self.answers) + 2]
        return answered.moved(following.expected_led - here.expected_led)

    def stepped_back(self) -> "Guide":
        return replace(self, answers=self.answers[:-1], led=self.answers[-1]) if self.answers else self


def _guide(stops: Sequence[Stop], leds: Sequence[int], build: Callable[[Sequence[int]], Layout]) -> Guide:
    first = stops[0].expected_led
    return Guide(tuple(stops), tuple(sorted(leds)), build, first if first in leds else min(leds))


def _middle(settings: LightSettings, place: str) -> int:
    leds = settings.leds(place) or [settings.led_count - 1]
    return leds[len(leds) // 2]


def _with(layout: Layout, **changes: object) -> Layout:
    return Layout.model_validate({**layout.model_dump(exclude_unset=True), **changes})


def ring_guide(settings: LightSettings) -> Guide:
    places = {
        "seat:0/4": Text("the side that faces the first player"),
        "seat:1/4": Text("the point a quarter of the ring further clockwise"),
        "button:0": Text("the ball button"),
        "button:1": Text("the cube button"),
        "button:2": Text("the cone button"),
        "button:3": Text("the star button"),
    }

    def build(answers: Sequence[int]) -> Layout:
        zero = answers[0]
        quarter = answers[1]
        count = settings.layout.ring_count
        clockwise = (quarter - zero) % count <= count // 2
        return _with(
            settings.layout, ring_zero=zero, ring_clockwise=clockwise, shapes=list(answers[-LIT_BUTTONS:])
        )

    stops = [Stop(words, _middle(settings, place)) for place, words in places.items()]
    return _guide(stops, settings.leds("ring"), build)


def seats_guide(settings: LightSettings, players: int) -> Guide:
    stops = [
        Stop(
            Text("the side that faces player {number}", number=seat + 1),
            _middle(settings, f"seat:{seat}/{players}"),
        )
        for seat in range(players)
    ]

    def build(answers: Sequence[int]) -> Layout:
        return _with(settings.layout, seats={**settings.layout.seats, players: list(answers)})

    return _guide(stops, settings.leds("ring"), build)


def path_guide(settings: LightSettings, landmarks: Mapping[int, Text]) -> Guide:
    def build(answers: Sequence[int]) -> Layout:
        return settings.layout.with_anchors(dict(zip(landmarks, answers, strict=True)))

    stops = [Stop(words, _middle(settings, f"space:{space}")) for space, words in landmarks.items()]
    return _guide(stops, settings.leds("strip"), build)
