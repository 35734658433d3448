import random
import statistics
import time
from collections import defaultdict
from datetime import date

import pytest

from tablekeeper.games import all_games
from tablekeeper.games.values import Finish, Undo
from tablekeeper.records import figures, players, season
from tablekeeper.records.roster import Roster
from tablekeeper.records.season import Seasons, Share, Standing
from tablekeeper.records.selection import EVERYTHING, Selection
from tests.support.history import (
    HTTP,
    opened_store,
    short_header,
    store_match,
    whole_match,
    wins_by_name,
    xactika_result,
)


@pytest.fixture
def store():
    with opened_store() as opened:
        yield opened


@pytest.fixture
def in_tokyo(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        yield
    time.tzset()


def standing_of(store, name, selection=EVERYTHING):
    with store.database.reading() as connection:
        return Seasons(store.database).of(selection).get(players.require(connection, name).person)


def test_a_win_is_worth_the_same_at_every_size_of_table():
    winners = set()
    for seats in range(2, 11):
        standings = defaultdict(Standing)
        season._rate(standings, "", {person: person + 1 for person in range(seats)})
        ratings = [standing.rating for standing in standings.values()]
        assert ratings == sorted(ratings, reverse=True)
        winners.add(ratings[0])
    assert len(winners) == 1


def test_equal_players_gain_nothing_from_the_size_of_their_table():
    draw = random.Random(0)
    means = []
    for seats in (2, 4, 10):
        standings = defaultdict(Standing)
        for _ in range(600 // seats):
            season._rate(standings, "", dict(zip(draw.sample(range(20), seats), range(seats), strict=True)))
        means.append(statistics.mean(standing.rating for standing in standings.values()))
    # One place at a table of four is worth more than that.
    assert max(means) - min(means) < 40


def test_a_steady_player_is_ahead_of_one_lucky_match(store):
    for number in range(9):
        xactika_result(store, {"Steady": 3 if number % 3 == 1 else 5, "Other": 5 if number % 3 == 1 else 3})
    xactika_result(store, {"Lucky": 8, "Guest": 0})
    places = figures.season_table(Seasons(store.database).of(EVERYTHING), Roster(store.database))
    assert places[0].player.name == "Steady"


def test_head_to_head_follows_the_ranks_and_level_players_share_a_place(store):
    xactika_result(store, {"Aki": 3, "Ben": 3, "Cho": 2})
    places = figures.season_table(Seasons(store.database).of(EVERYTHING), Roster(store.database))
    assert [place.rank for place in places] == [1, 1, 3]
    xactika_result(store, {"Cho": 6, "Aki": 2})
    found = figures.head_to_head(standing_of(store, "Aki"), Roster(store.database))
    assert [(each.other.name, each.ahead, each.level, each.behind) for each in found] == [
        ("Cho", 1, 0, 1),
        ("Ben", 0, 1, 0),
    ]


def test_partners_are_those_who_carried_together(store):
    match = store_match(store, short_header("packen-wirs")).match
    expected = defaultdict(Share)
    for delivery in match.state.done:
        if 0 in (delivery.seat, delivery.helper):
            expected[match.header.players[delivery.seat + delivery.helper]] += Share(delivery.ok, 1)
    found = figures.partners(standing_of(store, "Aki"), Roster(store.database))
    assert {other.name: share for other, share in found} == expected != {}


@pytest.mark.parametrize("game", all_games())
def test_a_match_finished_early_counts_once_something_is_scored(store, game):
    header = short_header(game)
    stored = store.append(store.create(header), [Finish()], HTTP)
    assert store.summary(stored.id).result["finished"] and wins_by_name(store) == {}
    stored = store.append(stored, [Undo()], HTTP)
    for event in whole_match(header):
        stored = store.append(stored, [event], HTTP)
        if store.summary(stored.id).progress.scored:
            break
    assert wins_by_name(store) == {}
    store.append(stored, [Finish()], HTTP)
    assert [played for _, played in wins_by_name(store).values()] == [1, 1, 1]


def test_a_day_is_an_evening_of_the_servers_time_zone(store, in_tokyo):
    for started_at in ("03-01T04:59", "03-01T05:00", "03-02T00:30", "03-02T05:00"):
        xactika_result(store, {"Aki": 5, "Ben": 3}, f"2025-{started_at}:00+09:00")
    evening = Selection(date(2025, 3, 1), date(2025, 3, 1))
    assert [summary.id for summary in store.summaries(selection=evening)] == ["3", "2"]
    assert standing_of(store, "Aki", evening).wins == Share(2, 2)
    assert standing_of(store, "Aki", Selection(game="packen-wirs")) is None


def test_a_kept_season_is_always_what_a_fresh_one_would_be(store, monkeypatch):
    monkeypatch.setattr(season, "_UNSETTLED_MATCHES", 2)
    draw = random.Random(0)
    kept = Seasons(store.database)
    for number in range(1, 41):
        names = [draw.choice(["Aki", "アキ"]), draw.choice(["Ben", "Cho"])]
        day = draw.choice([number // 2, number // 2, draw.randrange(number) // 2])
        xactika_result(
            store,
            dict(zip(names, draw.choice([(5, 3), (4, 4), (1, 7)]), strict=True)),
            f"2025-01-{day + 1:02}T10:00:00Z",
        )
        assert kept.of(EVERYTHING) == Seasons(store.database).of(EVERYTHING)
        if number % 7 == 0:
            store.set_removed(str(draw.randrange(1, number)), removed=draw.random() < 0.7)
        with store.database.transaction() as connection:
            if number == 20:
                players.rename(connection, "アキ", "Aki")
            if number == 30:
                players.unmerge(connection, "アキ")
        assert kept.of(EVERYTHING) == Seasons(store.database).of(EVERYTHING)


def test_a_new_result_is_not_a_reason_to_rate_the_old_ones_again(store, monkeypatch):
    monkeypatch.setattr(season, "_UNSETTLED_MATCHES", 2)
    kept = Seasons(store.database)
    for day in range(10, 22):
        xactika_result(store, {"Aki": 5, "Ben": 3}, f"2025-01-{day}T10:00:00Z")
    kept.of(EVERYTHING)
    rated = []
    monkeypatch.setattr(season, "_rate", lambda *facts: rated.append(facts))
    xactika_result(store, {"Aki": 5, "Ben": 3}, "2025-01-21T09:00:00Z")
    kept.of(EVERYTHING)
    kept.of(EVERYTHING)
    assert len(rated) == 4
