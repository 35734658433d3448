"""The link that logs a play in the BG Stats app. It is only ever shown, never fetched."""

import json
from datetime import UTC
from urllib.parse import quote

import segno

from tablekeeper.core.words import Translator
from tablekeeper.records.figures import player_key
from tablekeeper.records.history import ranks
from tablekeeper.records.store import Summary

_ADDRESS = "https://app.bgstatsapp.com/createPlay.html?data="


def play_link(summary: Summary, minutes: int) -> str:
    header = summary.header
    result = summary.result
    players = [
        {
            "name": name,
            "sourcePlayerId": player_key(name),
            "score": result["scores"][seat],
            "rank": rank,
            "winner": seat in result["winners"],
            "startPlayer": seat == 0,
        }
        for seat, (name, rank) in enumerate(zip(header.players, ranks(summary), strict=True))
    ]
    _tell_namesakes_apart(players)
    play = {
        "sourceName": "tablekeeper",
        "sourcePlayId": summary.uuid,
        "playDate": f"{summary.started_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        "durationMin": minutes,
        "game": {
            "name": Translator("en").say(header.game.title),
            "sourceGameId": header.game.name,
            "highestWins": not header.game.fewest_wins(header.options),
            "noPoints": False,
        },
        "players": players,
    }
    # A query may hold bare colons and commas, which keeps the QR code coarser.
    return _ADDRESS + quote(json.dumps(play, ensure_ascii=False, separators=(",", ":")), safe=":,")


def _tell_namesakes_apart(players: list[dict[str, object]]) -> None:
    keys = [player["sourcePlayerId"] for player in players]
    for seat, key in enumerate(keys):
        if key in keys[:seat]:
            players[seat]["sourcePlayerId"] = f"{key} #{seat + 1}"


def qr_code(link: str) -> segno.QRCode | None:
    """`None` where long names make the link more than a QR code holds."""
    try:
        # A fixed mask: trying all eight takes seconds on a Pi for a code of this size.
        return segno.make_qr(link, error="L", boost_error=False, mask=2)
    except segno.DataOverflowError:
        return None
