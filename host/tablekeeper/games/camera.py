"""The part by which a game tells the camera referee what to watch: `game.camera`."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from tablekeeper.core.words import Text
from tablekeeper.games.values import Event


@dataclass(frozen=True)
class DeliveryRequest:
    """What is wanted of the camera now. Pieces go by the names that the room was taught."""

    # Before a carry the room is checked; in one it is watched for a verdict.
    stage: Literal["before_carry", "in_carry"]
    # Names this delivery within its match. It is the same in both stages, and again after an undo.
    key: str
    carried: tuple[str, ...]
    # Delivered earlier, so they must stay on their spots. None of them is also in `carried`.
    delivered: tuple[str, ...]
    # Whether the camera must see the pieces stand on the carpet before it may pay.
    strict_carpet: bool
    # Whether one name stands for several of the carried pieces, which the camera cannot count.
    repeats_a_piece: bool = False
    # Whether the load starts in a way that may look fallen from above: piled up, or with a piece tipped over.
    is_stacked: bool = False


class CameraPart(Protocol):
    def request(self, state: Any) -> DeliveryRequest | None:
        """`None` when nothing is wanted."""

    def verdict(self, ok: bool, landing_seen: bool | None = None) -> Event:
        """The event that ends the carry. `landing_seen` is `None` where nobody looked."""

    def verdict_in(self, event: Event) -> bool | None:
        """Success or failure, whoever gave it. `None` for any other event."""

    def pieces(self, options: Any) -> tuple[str, ...]:
        """Every piece that a match may ask about, each once."""

    def piece_label(self, piece: str) -> Text: ...
