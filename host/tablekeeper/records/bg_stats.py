"""The link that logs a play in the BG Stats app. It is only ever shown, never fetched."""

import json
from datetime import UTC, timedelta
from urllib.parse import quote

import segno

from tablekeeper.core.names import name_key
from tablekeeper.core.words import Translator
from tablekeeper.records.history import ranks
from tablekeeper.records.store import Summary

_ADDRESS = "https://app.bgstatsapp.com/createPlay.html?data="


def play_link(summary: Summary, minutes: int) -> str:
    header = summary.header
    result = summary.result
    players = [
        {
            "name": name,
            "sourcePlayerId": name_key(name),
            "score": result["scores"][seat],
            "rank": rank,
            "winner": seat in result["winners"],
            "startPlayer": seat == 0,
            "role": "",
        }
        for seat, (name, rank) in enumerate(zip(header.players, ranks(summary), strict=True))
    ]
    _tell_namesakes_apart(players)
    # The app takes the date as that of the play's end.
    ended_at = summary.started_at.astimezone(UTC) + timedelta(minutes=minutes)
    play = {
        "sourceName": "tablekeeper",
        "sourcePlayId": summary.uuid,
        "playDate": f"{ended_at:%Y-%m-%d %H:%M:%S}",
        "board": "",
        "location": "",
        "comments": "",
        "durationMin": minutes,
        "game": {
            "name": Translator("en").say(header.game.title),
            "sourceGameId": header.game.name,
            "bggId": 0,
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
