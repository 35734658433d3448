"""The options and events, as transcripts spell them. Seats and spaces count from 0, floors from 1."""

from typing import Literal

from pydantic import Field

from tablekeeper.games.packen_wirs.edition import STAND_IN, Edition
from tablekeeper.games.values import Event, Finish, Record


class Options(Record):
    edition: Edition = STAND_IN
    sticks: Literal["flat_stick", "spatula", "round_rod"] = "flat_stick"
    # Whether a lift costs the stair bonus at any time during the load, or only in the turn that arrives.
    lift_spoils: Literal["load", "turn"] = "load"
    show_doors: bool = False
    strict_carpet: bool = False
    referee_only: bool = False
    bag_coins: int = Field(default=10, ge=1, le=999)
    bag_buttons: int = Field(default=10, ge=0, le=999)


class Load(Event):
    do: Literal["load"] = "load"
    mover: str
    card: str


class Chip(Event):
    do: Literal["chip"] = "chip"
    mover: str
    floor: int = Field(repr=False)


class Move(Event):
    do: Literal["move"] = "move"
    mover: str
    steps: int


class Lift(Event):
    do: Literal["lift"] = "lift"
    mover: str
    floor: int


class Rest(Event):
    do: Literal["rest"] = "rest"


class Ring(Event):
    do: Literal["ring"] = "ring"
    chip: int | None = Field(default=None, repr=False)


class Pass(Event):
    do: Literal["pass"] = "pass"


class Arrive(Event):
    """Opens a delivery in a match that is only refereed."""

    do: Literal["arrive"] = "arrive"
    seat: int
    card: str
    floor: int | None = None


class ArriveUnlisted(Event):
    """The same with a card that the edition lacks, of which the table types the pay."""

    do: Literal["arrive_unlisted"] = "arrive_unlisted"
    seat: int
    pay: int
    floor: int | None = None


class Helper(Event):
    do: Literal["helper"] = "helper"
    seat: int


class Deliver(Event):
    do: Literal["deliver"] = "deliver"
    ok: bool
    landing_seen: bool | None = None


class Bonus(Event):
    do: Literal["bonus"] = "bonus"
    coins: int
    # How often the on-screen bag was drawn from, where it was used.
    bag_draws: int | None = None


class ForgetChip(Event):
    do: Literal["forget_chip"] = "forget_chip"
    mover: str


class Place(Event):
    do: Literal["place"] = "place"
    mover: str
    space: int


class Adjust(Event):
    do: Literal["adjust"] = "adjust"
    seat: int
    marks: int


PLAYS = (Load, Chip, Move, Lift, Rest, Ring, Pass, Arrive, ArriveUnlisted, Helper, Deliver, Bonus, Finish)
CORRECTIONS = (ForgetChip, Place, Adjust)
