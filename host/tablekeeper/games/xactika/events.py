"""Xactika's options and events, as transcripts spell them. Tricks and positions count from 1."""

from typing import Literal

from pydantic import Field

from tablekeeper.games.values import Event, Finish, Record

MOST_ROUNDS = 20


class Options(Record):
    variant: Literal["high", "low", "bid"] = "high"
    rounds: int = Field(default=8, ge=1, le=MOST_ROUNDS)
    revoke_penalty: int = Field(default=0, ge=0, le=20)


class StartRound(Event):
    do: Literal["start_round"] = "start_round"
    scan: bool = False


class Deal(Event):
    do: Literal["deal"] = "deal"
    card: str


class Bid(Event):
    do: Literal["bid"] = "bid"
    tricks: int


class Play(Event):
    do: Literal["play"] = "play"
    card: str


class Lay(Event):
    do: Literal["lay"] = "lay"
    seat: int
    card: str


class Call(Event):
    do: Literal["call"] = "call"
    shape: str


class AddRound(Event):
    do: Literal["add_round"] = "add_round"


class Mend(Event):
    """A correction that may change who won a trick."""

    # Who really led the trick after that one. Without it, the new winner is taken to have led.
    next_leader: int | None = None


class TrickWinner(Mend):
    do: Literal["trick_winner"] = "trick_winner"
    seat: int
    trick: int | None = None


class RoundTricks(Event):
    do: Literal["round_tricks"] = "round_tricks"
    tricks: tuple[int, ...]


class InsertCard(Mend):
    do: Literal["insert_card"] = "insert_card"
    card: str
    trick: int
    position: int


class MoveCard(Mend):
    do: Literal["move_card"] = "move_card"
    card: str
    trick: int
    position: int


class ReplaceCard(Mend):
    do: Literal["replace_card"] = "replace_card"
    card: str
    by: str


class RemoveCard(Mend):
    do: Literal["remove_card"] = "remove_card"
    card: str


class ChangeCall(Mend):
    do: Literal["change_call"] = "change_call"
    trick: int
    shape: str


class SwapCards(Mend):
    do: Literal["swap_cards"] = "swap_cards"
    card: str
    other: str


class TakeBack(Event):
    """This card and all later ones return to their hands."""

    do: Literal["take_back"] = "take_back"
    card: str


class UpholdRevoke(Event):
    do: Literal["uphold_revoke"] = "uphold_revoke"
    trick: int
    seat: int


class DismissRevoke(Event):
    do: Literal["dismiss_revoke"] = "dismiss_revoke"
    trick: int
    seat: int


class ChangeBid(Event):
    do: Literal["change_bid"] = "change_bid"
    seat: int
    tricks: int


class DropDeal(Event):
    do: Literal["drop_deal"] = "drop_deal"


class Redeal(Event):
    do: Literal["redeal"] = "redeal"
    scan: bool = False


class Adjust(Event):
    do: Literal["adjust"] = "adjust"
    seat: int
    points: int


PLAYS = (StartRound, Deal, Bid, Play, Lay, Call, Finish, AddRound)
CORRECTIONS = (
    TrickWinner,
    RoundTricks,
    InsertCard,
    MoveCard,
    ReplaceCard,
    RemoveCard,
    ChangeCall,
    SwapCards,
    TakeBack,
    UpholdRevoke,
    DismissRevoke,
    ChangeBid,
    DropDeal,
    Redeal,
    Adjust,
)
