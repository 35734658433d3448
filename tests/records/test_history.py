import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from urllib.parse import parse_qs, urlsplit

import cv2
import numpy as np
import pytest

from tablekeeper.games import all_games
from tablekeeper.games.values import Undo
from tablekeeper.records import bg_stats, figures, history
from tablekeeper.records.season import Share
from tablekeeper.records.store import Entry, Source, Summary
from tests.support import xactika
from tests.support.history import (
    HTTP,
    header_of,
    opened_store,
    parsed,
    short_header,
    store_match,
    whole_match,
)

EVENING = datetime(2025, 3, 1, 19, 30, tzinfo=timezone(timedelta(hours=9)))


@pytest.fixture
def store():
    with opened_store() as opened:
        yield opened


def wins(store):
    found = figures.of_all_games(store.database)
    return {player.name: player.wins for game in found for player in game.players}


def summary_of(scores, winners, players=None, **options):
    header = header_of("xactika", players or xactika.NAMES[: len(scores)], **options)
    result = {"finished": True, "scores": scores, "winners": winners}
    return Summary("1", "0b9d8c1e-8f0a-4a57-9a53-1d2f6a7c3e44", header, EVENING, False, result)


def test_wins_and_bids_add_up_to_scores_worked_out_without_the_engine(store):
    header = header_of("xactika", xactika.NAMES[:3], variant="bid", rounds=1)
    won = [0, 0, 0]
    exact = [0, 0, 0]
    for seed in range(12):
        events, scores = xactika.honest_match(seed, 3, 1, "bid")
        store_match(store, header, parsed(header, events))
        for seat, score in enumerate(scores):
            won[seat] += score == max(scores)
            exact[seat] += score >= 0
    (found,) = figures.of_all_games(store.database)
    assert {player.name: (player.wins, player.tallies) for player in found.players} == {
        name: (Share(won[seat], 12), [Share(exact[seat], 12)]) for seat, name in enumerate(header.players)
    }
    assert [player.wins.hits for player in found.players] == sorted(won, reverse=True)


@pytest.mark.parametrize("game", all_games())
def test_each_games_tallies_are_added_up_under_their_own_labels(store, game):
    match = store_match(store, short_header(game)).match
    store_match(store, short_header(game))
    (found,) = figures.of_all_games(store.database)
    tallies = match.game.tallies(match.state)
    assert found.labels == [tally.label for tally in tallies] != []
    for player in found.players:
        seat = match.header.players.index(player.name)
        assert player.tallies == [Share(2 * tally.hits[seat], 2 * tally.tries[seat]) for tally in tallies]


def test_bench_and_unfinished_matches_do_not_count(store):
    header = short_header("xactika")
    store_match(store, header, source=Source("reader", simulated=True))
    store_match(store, header, bench=True)
    store_match(store, header, whole_match(header)[:-1])
    assert wins(store) == {}


def test_an_undo_after_the_end_takes_the_match_out_until_it_ends_again(store):
    header = short_header("xactika")
    stored = store_match(store, header)
    counted = wins(store)
    stored = store.append(stored, [Undo()], HTTP)
    assert wins(store) == {}
    store.append(stored, whole_match(header)[-1:], HTTP)
    assert wins(store) == counted != {}


def test_one_name_typed_in_several_ways_is_one_player_under_its_latest_spelling(store):
    for name in ("ａｋｉ　ｋ", "AKI  K", "Aki K"):
        store_match(store, short_header("xactika", (name, "Ben")))
    assert {name: share.tries for name, share in wins(store).items()} == {"Aki K": 3, "Ben": 3}


def test_the_timeline_says_which_undo_cancelled_which_entry(store):
    header = header_of("xactika", variant="bid")
    undo = xactika.UNDO
    events = [xactika.START, *xactika.bids(1, 2), undo, undo, *xactika.bids(3)]
    timeline = history.timeline_of(store, store_match(store, header, parsed(header, events)).id)
    assert [moment.undone_by for moment in timeline.moments] == [None, 5, 4, None, None, None]
    assert "Björn" in str(timeline.moments[3].description)
    assert timeline.at(5).state == timeline.at(1).state


def test_playing_time_leaves_out_a_night_set_aside_and_a_clock_set_back():
    offsets_min = [10, 25, 25 + 24 * 60, 30 + 24 * 60, -500, -498]
    entries = [
        Entry(seq, Undo(), "http", EVENING + timedelta(minutes=at)) for seq, at in enumerate(offsets_min, 1)
    ]
    assert history.playing_minutes(summary_of([0, 0], []), entries) == 10 + 15 + 5 + 2


def test_the_bg_stats_link_has_exactly_the_apps_fields():
    names = ["A&B #1+", "千夏", "Dee", "dee"]
    link = bg_stats.play_link(summary_of([9, 2, 2, 5], [1, 2], names, variant="low"), minutes=42)
    assert link.startswith("https://app.bgstatsapp.com/createPlay.html?data=")
    (data,) = parse_qs(urlsplit(link).query)["data"]
    fields = ("name", "sourcePlayerId", "score", "rank", "winner", "startPlayer")
    players = [
        ("A&B #1+", "a&b #1+", 9, 4, False, True),
        ("千夏", "千夏", 2, 1, True, False),
        ("Dee", "dee", 2, 1, True, False),
        ("dee", "dee #4", 5, 3, False, False),
    ]
    assert json.loads(data) == {
        "sourceName": "tablekeeper",
        "sourcePlayId": "0b9d8c1e-8f0a-4a57-9a53-1d2f6a7c3e44",
        "playDate": "2025-03-01 11:12:00",
        "board": "",
        "location": "",
        "comments": "",
        "durationMin": 42,
        "game": {
            "name": "Xactika",
            "sourceGameId": "xactika",
            "bggId": 0,
            "highestWins": False,
            "noPoints": False,
        },
        "players": [dict(zip(fields, player, strict=True), role="") for player in players],
    }


def test_the_qr_code_reads_back_as_the_link():
    link = bg_stats.play_link(replace(summary_of([4, 1, 0, 3], [0]), started_at=EVENING.astimezone(UTC)), 30)
    modules = np.array([list(row) for row in bg_stats.qr_code(link).matrix_iter(scale=4)], np.uint8)
    assert cv2.QRCodeDetectorAruco().detectAndDecode(255 - 255 * modules)[0] == link


def test_ten_players_fit_a_qr_code_unless_their_names_are_very_long():
    def code(name):
        names = [f"{name}{seat}" for seat in range(10)]
        return bg_stats.qr_code(bg_stats.play_link(summary_of([10] * 10, [0], names), 90))

    assert code("山田太郎") is not None
    assert code("山田太郎" * 10) is None


def test_the_players_command_prints_names_as_text(tablekeeper, store):
    store_match(store, short_header("xactika", ("[bold]Aki", "\x1b[2JBen")))
    out = tablekeeper("matches", "players").out
    assert "[bold]Aki" in out and "\\x1b[2JBen" in out and "1/1 (100%)" in out and "Exact bids" in out
