"""What this game wants of the camera."""

from tablekeeper.core.words import Text
from tablekeeper.games.camera import CameraPart, DeliveryRequest
from tablekeeper.games.packen_wirs import labels
from tablekeeper.games.packen_wirs.events import Deliver, Options
from tablekeeper.games.packen_wirs.state import State
from tablekeeper.games.values import Event


class _Camera:
    def request(self, state: State) -> DeliveryRequest | None:
        if state.delivery is None or state.phase == "bonus":
            return None
        load = state.delivery.load
        earlier = (piece for delivery in state.done for piece in delivery.load.pieces)
        return DeliveryRequest(
            stage="before_carry" if state.phase == "helper" else "in_carry",
            key=f"{len(state.done) + 1}/{load.card}",
            carried=tuple(dict.fromkeys(load.pieces)),
            delivered=tuple(dict.fromkeys(piece for piece in earlier if piece not in load.pieces)),
            strict_carpet=state.options.strict_carpet,
            repeats_a_piece=len(set(load.pieces)) < len(load.pieces),
            is_stacked=len(load.pieces) > 1 or bool(load.upside_down or load.on_side),
        )

    def verdict(self, ok: bool, landing_seen: bool | None = None) -> Event:
        return Deliver(ok=ok, landing_seen=landing_seen)

    def verdict_in(self, event: Event) -> bool | None:
        return event.ok if isinstance(event, Deliver) else None

    def pieces(self, options: Options) -> tuple[str, ...]:
        return tuple(dict.fromkeys(piece for item in options.edition.furniture for piece in item.pieces))

    def piece_label(self, piece: str) -> Text:
        return labels.piece(piece)


CAMERA: CameraPart = _Camera()
