"""Which LED is which place. LEDs count from 0, starting at the Pico."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, model_validator

from tablekeeper.core.validation import BrokenRule
from tablekeeper.core.words import Text
from tablekeeper_firmware.protocol import MAX_LEDS

LEDS_PER_SPACE = 2
# Ball, cube, cone and star each have an LED beside them.
LIT_BUTTONS = 4
# A seat's arc is this wide where the ring leaves a dark LED between neighbours.
SEAT_ARC_LEDS = 3

Led = Annotated[StrictInt, Field(ge=0, lt=MAX_LEDS)]
# Not strict: the keys of a TOML table are text.
Key = Annotated[int, Field(ge=0, lt=MAX_LEDS)]
ButtonLeds = Annotated[list[Led], Field(min_length=LIT_BUTTONS, max_length=LIT_BUTTONS)]


class Layout(BaseModel):
    """By default: a ring of 24, then a strip with a space on every second LED."""

    model_config = ConfigDict(extra="forbid", frozen=True, serialize_by_alias=True)

    ring_first: Led = 0
    ring_count: Annotated[StrictInt, Field(ge=0, le=MAX_LEDS)] = 24
    ring_clockwise: StrictBool = True
    # The LED that faces seat 0, where counts start too. By default the ring's first.
    ring_zero: Led | None = None
    # For a number of players, each seat's LED. By default they are spread evenly.
    seats: dict[Key, list[Led]] = {}
    # The settings name them by the shapes that are printed on the buttons.
    buttons: ButtonLeds | None = Field(default=None, alias="shapes")
    # Anchors, as space = LED. Other spaces lie evenly between them, and go on at that pitch past the ends.
    spaces: dict[Key, Led] = {}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.ring_zero is not None and self.ring_zero not in self._ring_range():
            raise BrokenRule(Text("LED {led} is not on the ring. Correct ring_zero.", led=self.ring_zero))
        for players, leds in self.seats.items():
            if not len(leds) == len(set(leds)) == players:
                raise BrokenRule(Text("give {count} different LEDs for {count} seats.", count=players))
        self._check_spaces()
        return self

    def _check_spaces(self) -> None:
        spaces_by_led: dict[int, int] = {}
        for space in range(min(self.spaces, default=0), max(self.spaces, default=-1) + 1):
            led = self._space_led(space)
            if led in self._ring_range():
                raise BrokenRule(
                    Text(
                        "space {space} falls on LED {led}, which is on the ring. Choose an LED of the strip.",
                        space=space,
                        led=led,
                    )
                )
            if spaces_by_led.setdefault(led, space) != space:
                raise BrokenRule(
                    Text(
                        "spaces {first} and {second} both fall on LED {led}. Leave an LED for each space.",
                        first=spaces_by_led[led],
                        second=space,
                        led=led,
                    )
                )

    def with_anchors(self, spaces: Mapping[int, int]) -> "Layout":
        """This layout with its path made anew from {space: LED}. Raises pydantic's `ValidationError`."""
        return Layout.model_validate({**self.model_dump(exclude_unset=True), "spaces": dict(spaces)})

    def as_settings(self) -> dict[str, object]:
        """The value to save as `layout` in the [lights] section."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def named_leds(self) -> list[int]:
        seats = [led for leds in self.seats.values() for led in leds]
        return [*self._ring_range(), *seats, *(self.buttons or []), *self.spaces.values()]

    def leds(self, place: str, led_count: int) -> list[int]:
        """A place's LEDs: none if it lies beyond the strip."""
        kind, _, numbers = place.partition(":")
        found = self._find(kind, [int(number) for number in numbers.split("/") if number], led_count)
        return [led for led in found if 0 <= led < led_count]

    def _find(self, kind: str, numbers: list[int], led_count: int) -> list[int]:
        match kind, numbers:
            case "space", [space]:
                return [led for led in [self._space_led(space)] if led not in self._ring_range()]
            case "seat", [seat, players]:
                return self._seat_leds(seat, players) if seat < players else []
            case "button", [button]:
                # By default on the diagonals, clear of the seats of two or four players.
                return (
                    [self.buttons[button]] if self.buttons else self._arc(2 * button + 1, 2 * LIT_BUTTONS, 1)
                )
            case "count", [count]:
                return self._ring()[:count]
            case "led", [led]:
                return [led]
            case "ring", []:
                return self._ring()
            case "strip", []:
                return [led for led in range(led_count) if led not in self._ring_range()]
            case "all", []:
                return list(range(led_count))
        raise ValueError(f"{kind!r} is not a kind of place")

    def _ring_range(self) -> range:
        return range(self.ring_first, self.ring_first + self.ring_count)

    def _ring(self) -> list[int]:
        """Clockwise from the LED that faces seat 0."""
        zero = 0 if self.ring_zero is None else self.ring_zero - self.ring_first
        turn = 1 if self.ring_clockwise else -1
        return [self.ring_first + (zero + turn * n) % self.ring_count for n in range(self.ring_count)]

    def _arc(self, index: int, parts: int, width: int) -> list[int]:
        ring = self._ring()
        middle = _rounded(index * len(ring), parts)
        return [ring[(middle + n - width // 2) % len(ring)] for n in range(width)] if ring else []

    def _seat_leds(self, seat: int, players: int) -> list[int]:
        if players in self.seats:
            return [self.seats[players][seat]]
        roomy = self.ring_count >= players * (SEAT_ARC_LEDS + 1)
        return self._arc(seat, players, SEAT_ARC_LEDS if roomy else 1)

    def _space_led(self, space: int) -> int:
        # The strip follows the ring, unless the ring comes second.
        anchors = sorted(self.spaces.items()) or [(0, 0 if self.ring_first else self.ring_count)]
        if len(anchors) == 1:
            return anchors[0][1] + (space - anchors[0][0]) * LEDS_PER_SPACE
        stretches = list(pairwise(anchors))
        (low, low_led), (high, high_led) = next((s for s in stretches if space <= s[1][0]), stretches[-1])
        return low_led + _rounded((space - low) * (high_led - low_led), high - low)


def _rounded(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)
