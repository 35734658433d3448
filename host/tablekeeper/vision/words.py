"""A verdict in words."""

from tablekeeper.core.words import Text
from tablekeeper.vision.verdict import CarpetVerdict, PieceVerdict, Verdict


def describe(verdict: Verdict) -> list[Text]:
    """A line for the view if it is not clear; otherwise one for the carpet and one for each piece."""
    if verdict.view == "blocked":
        return [Text("A hand or a stick is over the box.")]
    if verdict.view == "lost":
        return [Text("The box is not found in this picture.")]
    carpet = [_carpet(verdict.carpet)] if verdict.carpet else []
    return [*carpet, *(_piece(name, piece) for name, piece in verdict.pieces.items())]


def _distance_mm(thing: CarpetVerdict | PieceVerdict) -> float:
    return abs(complex(*thing.offset_mm)) if thing.offset_mm else 0


def _carpet(carpet: CarpetVerdict) -> Text:
    return {
        "ok": Text("carpet: in its place"),
        "turned": Text("carpet: turned {angle:.0f}° anticlockwise", angle=carpet.angle_deg),
        "shifted": Text("carpet: {distance:.0f} mm from its place", distance=_distance_mm(carpet)),
        "missing": Text("carpet: missing"),
        "unsure": Text("carpet: unsure"),
    }[carpet.state]


def _piece(name: str, piece: PieceVerdict) -> Text:
    return {
        "placed": Text("{piece}: placed", piece=name),
        "on_carpet": Text("{piece}: standing on the carpet", piece=name),
        "misplaced": Text(
            "{piece}: misplaced, {distance:.0f} mm from its spot and turned {angle:.0f}°",
            piece=name,
            distance=_distance_mm(piece),
            angle=abs(piece.turn_deg or 0),
        ),
        "toppled": Text("{piece}: toppled", piece=name),
        "open": Text("{piece}: a door or drawer is open", piece=name),
        "absent": Text("{piece}: not in the box", piece=name),
        "unsure": Text("{piece}: unsure", piece=name),
    }[piece.state]
