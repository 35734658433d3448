"""Whole matches of any game, played by the virtual table's people, and ways to store them."""

import csv
import io
import json
import uuid
from contextlib import closing, contextmanager
from functools import cache

from PIL import Image, ImageDraw

from tablekeeper.games import all_games
from tablekeeper.games.values import Event, Settled
from tablekeeper.records import figures, parsing
from tablekeeper.records.database import Database, database_path
from tablekeeper.records.importing import import_transcript
from tablekeeper.records.match import Match
from tablekeeper.records.roster import Roster
from tablekeeper.records.season import Seasons
from tablekeeper.records.selection import EVERYTHING
from tablekeeper.records.store import MatchStore, Source
from tablekeeper.records.transcript import parse_transcript

PLAYERS = ("Aki", "Björn", "千夏")
HTTP = Source("http")


@contextmanager
def opened_store():
    with closing(Database(database_path())) as database:
        yield MatchStore(database)


def header_of(game, players=PLAYERS, **options):
    return parsing.parse_header({"format": 1, "game": game, "players": list(players), "options": options})


@cache
def whole_match(header, seed="seed"):
    """Its events."""
    game = header.game
    match = Match.begin(header)
    pending = header.game.idle
    events = []
    while not match.outcome.finished:
        sensed = game.act(match.state, pending, seed)
        if isinstance(sensed, Event):
            match = match.after(sensed)
            sensed = Settled(sensed)
            events.append(sensed.event)
        reaction = game.react(match.state, pending, sensed)
        assert reaction.refusal is None
        pending = reaction.pending
        for event in reaction.events:
            match = match.after(event)
            events.append(event)
    return tuple(events)


def short_header(game, players=PLAYERS):
    rounds = (
        {"variant": "bid", "rounds": 2} if "rounds" in all_games()[game].options_model.model_fields else {}
    )
    return header_of(game, players, **rounds)


def store_match(store, header, events=None, source=HTTP, *, bench=False):
    """By default, played to its end."""
    source = Source("reader", simulated=True) if bench else source
    return store.append(store.create(header), whole_match(header) if events is None else events, source)


def parsed(header, events):
    return [parsing.parse_event(header.game, event) for event in events]


def jsonl(*lines):
    return "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines)


def csv_rows(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def jpeg(colour="tan"):
    picture = Image.new("RGB", (160, 120), colour)
    saved = io.BytesIO()
    ImageDraw.Draw(picture).rectangle((40, 30, 120, 90), "firebrick")
    picture.save(saved, "JPEG")
    return saved.getvalue()


def dump(store):
    """Everything that a backup must keep."""
    tables = store.database.query("SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'secrets'")
    return {name: [tuple(row) for row in store.database.query(f"SELECT * FROM {name}")] for (name,) in tables}


def xactika_result(store, tricks, started_at=None, **played):
    """Imports a match of one round. `tricks` goes by name, and the most win."""
    header = header_of("xactika", tuple(tricks), rounds=1).as_json()
    played = {"uuid": str(uuid.uuid4()), "started_at": started_at, **played}
    events = [{"do": "start_round"}, {"do": "round_tricks", "tricks": list(tricks.values())}]
    text = jsonl(header | {"played": played}, *events)
    return import_transcript(store, parse_transcript(text, "test"), "test").match_id


def wins_by_name(store):
    """As (wins, matches), over all games."""
    places = figures.season_table(Seasons(store.database).of(EVERYTHING), Roster(store.database))
    return {place.player.name: (place.wins.hits, place.wins.tries) for place in places}
