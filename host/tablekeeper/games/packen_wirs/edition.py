"""The board and the furniture cards, which an owner enters, and the stand-in for those who have none."""

import operator
from functools import cached_property
from itertools import pairwise
from typing import Annotated

from pydantic import Field, ValidationInfo, field_validator

from tablekeeper.core.words import Text
from tablekeeper.games.values import Record

MOST_FLOORS = 100
MOST_CARDS = 200
MOST_PIECES_ON_A_CARD = 20
LAST_SPACE = 999
MOST_MARKS = 9999

Words = Annotated[str, Field(max_length=100)]
Name = Annotated[str, Field(min_length=1, max_length=100)]


class EditionError(ValueError):
    def __init__(self, text: Text) -> None:
        super().__init__(text.template.format_map(text.facts))
        self.text = text


class Floor(Record):
    resident: Words
    space: int = Field(ge=0, le=LAST_SPACE)
    bonus_draws: int = Field(ge=0, le=MOST_MARKS)


class Furniture(Record):
    card: Name
    pay: int = Field(ge=0, le=MOST_MARKS)
    pieces: tuple[Name, ...] = Field(max_length=MOST_PIECES_ON_A_CARD)
    # How pieces start in the stack. Left out where empty, as in editions that say nothing of it.
    upside_down: tuple[Name, ...] = Field((), max_length=MOST_PIECES_ON_A_CARD, exclude_if=operator.not_)
    on_side: tuple[Name, ...] = Field((), max_length=MOST_PIECES_ON_A_CARD, exclude_if=operator.not_)

    @field_validator("upside_down", "on_side")
    @classmethod
    def _on_the_card(cls, tipped: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        for name in tipped:
            if name not in info.data.get("pieces", tipped):
                raise EditionError(
                    Text('"{name}" is not one of this card\'s pieces. Spell it as it is there.', name=name)
                )
            if name in info.data.get("upside_down", ()):
                raise EditionError(Text('"{name}" cannot be both upside down and on its side.', name=name))
        return tipped


class Edition(Record):
    name: Words
    floors: tuple[Floor, ...] = Field(min_length=2, max_length=MOST_FLOORS)
    furniture: tuple[Furniture, ...] = Field(min_length=2, max_length=MOST_CARDS)

    @field_validator("floors")
    @classmethod
    def _rise(cls, floors: tuple[Floor, ...]) -> tuple[Floor, ...]:
        for number, (below, floor) in enumerate(pairwise(floors), 2):
            if floor.space <= below.space:
                raise EditionError(
                    Text(
                        "floor {floor} is on space {space}, which is not above the floor below it. "
                        "List the floors from the bottom up, each at least one step higher.",
                        floor=number,
                        space=floor.space,
                    )
                )
        return floors

    @field_validator("furniture")
    @classmethod
    def _differ(cls, furniture: tuple[Furniture, ...]) -> tuple[Furniture, ...]:
        names = [item.card for item in furniture]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise EditionError(Text('two cards are called "{card}". Rename one.', card=twice))
        return furniture

    @property
    def top_space(self) -> int:
        return self.floors[-1].space

    @cached_property
    def is_stand_in(self) -> bool:
        """Whatever its stacks, which stored matches may lack."""
        stacks = {"furniture": {"__all__": {"upside_down", "on_side"}}}
        return self.model_dump(exclude=stacks) == STAND_IN.model_dump(exclude=stacks)

    def floor_at(self, space: int) -> int | None:
        return next((number for number, floor in enumerate(self.floors, 1) if floor.space == space), None)

    def space_of(self, floor: int) -> int:
        return self.floors[floor - 1].space


STAND_IN = Edition(
    name="Stand-in (not the published board)",
    floors=(
        Floor(resident="The baker", space=3, bonus_draws=0),
        Floor(resident="The tailor", space=8, bonus_draws=0),
        Floor(resident="The doctor", space=12, bonus_draws=0),
        Floor(resident="The painter", space=17, bonus_draws=2),
        Floor(resident="The singer", space=21, bonus_draws=3),
        Floor(resident="The stargazer", space=27, bonus_draws=5),
    ),
    furniture=(
        Furniture(card="Armchair", pay=2, pieces=("armchair",)),
        Furniture(card="Sofa", pay=3, pieces=("sofa",)),
        Furniture(card="Dresser", pay=4, pieces=("dresser",)),
        Furniture(card="Wardrobe", pay=5, pieces=("wardrobe",)),
        Furniture(card="Piano", pay=6, pieces=("piano",)),
        Furniture(card="Dining set", pay=8, pieces=("table", "chair", "clock"), upside_down=("chair",)),
    ),
)
