"""What every game must do. The third game is found the way any is: by its folder being there."""

import json
import random
import re
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from tablekeeper import games
from tablekeeper.core.words import Translator
from tablekeeper.devices.lights.markers import Marker
from tablekeeper.games.values import Card, Event, Reading, Refusal, Undo
from tablekeeper.records import parsing
from tablekeeper.records.match import Match
from tablekeeper.records.store import StoredMatch
from tablekeeper.table.announcements import announcement
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.web import rendering
from tests.support.server import application, client_of, wait_until

THIRD = "last-stick"
# Options that keep a match short, or reach other states. A game that is not named runs on its defaults.
VARIATIONS = {
    "xactika": [{"rounds": 1}, {"rounds": 1, "variant": "bid"}],
    "packen-wirs": [{"show_doors": True}, {"referee_only": True}],
}
# For a game whose virtual players scan nothing unless they are asked to.
OPENINGS = {"xactika": [{"do": "start_round", "scan": True}]}
WITHOUT_SECRETS = ()
NAMES = [*games.all_games(), THIRD]
MOST_INPUTS = 5000


@pytest.fixture(scope="module", autouse=True)
def third_game():
    def look_again():
        games.all_games.cache_clear()
        rendering.environment.cache_clear()

    games.__path__.append(str(Path(__file__).parent / "third"))
    look_again()
    yield
    games.__path__.pop()
    sys.modules.pop(f"{games.__name__}.last_stick", None)
    look_again()


@dataclass(frozen=True)
class Moment:
    match: Match
    pending: object
    sensed: object
    events: tuple


def header_of(name, variation):
    game = games.all_games()[name]
    variations = VARIATIONS.get(name, [{}])
    players = [f"<i>P{seat}" for seat in range(game.seats[-1] if variation else game.seats[0])]
    return {"format": 1, "game": name, "players": players, "options": variations[variation % len(variations)]}


def react(match, pending, sensed):
    if isinstance(sensed, Event):
        return match.after(sensed), pending, (sensed,)
    reaction = match.game.react(match.state, pending, sensed)
    for event in reaction.events:
        match = match.after(event)
    return match, reaction.pending, reaction.events


@cache
def playthrough(name, variation):
    """Each moment with what was done at it, and the finished match."""
    match = Match.begin(parsing.parse_header(header_of(name, variation)))
    opening = [parsing.parse_event(match.game, fields) for fields in OPENINGS.get(name, [])]
    pending = match.game.idle
    moments = []
    while not match.outcome.finished:
        assert len(moments) < MOST_INPUTS
        sensed = opening.pop(0) if opening else match.game.act(match.state, pending, f"seed {variation}")
        after, next_pending, events = react(match, pending, sensed)
        moments.append(Moment(match, pending, sensed, events))
        match = after
        pending = next_pending
    return moments, match


@pytest.fixture(params=[(name, variation) for name in NAMES for variation in (0, 1)], ids=str)
def played(request):
    return playthrough(*request.param)


def log_of(moments):
    return [event for moment in moments for event in moment.events]


def test_a_match_ends_with_winners_and_a_sheet_that_adds_up(played):
    moments, match = played
    scores = match.outcome.scores
    best = min(scores) if match.game.fewest_wins(match.header.options) else max(scores)
    assert match.outcome.winners == tuple(seat for seat, score in enumerate(scores) if score == best)
    assert tuple(map(sum, zip(*(row.points for row in match.game.sheet(match.state)), strict=True))) == scores
    assert not any(moment.match.outcome.winners for moment in moments)


def test_the_log_survives_json_and_replays_to_the_same_state(played):
    moments, match = played
    header = parsing.parse_header(json.loads(json.dumps(match.header.as_json())))
    again = Match.begin(header)
    for event in log_of(moments):
        again = again.after(
            parsing.parse_event(match.game, json.loads(json.dumps(parsing.event_as_json(event))))
        )
    assert (header, again.state) == (match.header, match.state)
    assert set(match.header.as_json()["options"]) == set(match.game.options_model.model_fields)


def test_the_replay_command_gives_the_same_result(played, tablekeeper, tmp_path):
    moments, match = played
    lines = [match.header.as_json(), *map(parsing.event_as_json, log_of(moments))]
    (tmp_path / "match.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert json.loads(tablekeeper("replay", tmp_path / "match.jsonl", "--json").out) == match.result(
        refused=[]
    )


def test_undo_goes_back_through_every_state_that_a_fresh_replay_has(played):
    moments, match = played
    fresh = Match.begin(match.header)
    states = []
    for event in log_of(moments):
        states.append((fresh.state, repr(fresh.state)))
        fresh = fresh.after(event)
    for state, as_it_was in reversed(states):
        match = match.after(Undo())
        assert (match.state, repr(match.state)) == (state, as_it_was)
    with pytest.raises(Refusal, match="nothing_to_undo"):
        match.after(Undo())


def test_any_event_at_any_moment_is_described_or_explained_in_both_languages(played):
    moments, end = played
    chance = random.Random(0)
    log = log_of(moments)
    refused = 0
    for match in [*(moment.match for moment in moments), end]:
        for event in chance.sample(log, 3):
            try:
                sentence = match.after(event).describe_last()
            except Refusal as refusal:
                sentence = match.explain(refusal)
                refused = refused + 1
            assert all(Translator(language).say(sentence) for language in ("en", "ja"))
    assert refused


def test_the_lights_name_only_places_that_the_strip_has(played):
    moments, end = played
    game = end.game
    lights = []
    for moment in moments:
        match = moment.match
        lights += game.lights(match.state, moment.pending)
        for event in moment.events:
            before = match
            match = match.after(event)
            cues = game.cues(before.state, event, match.state)
            lights += [light for cue in cues for frame, _ in cue.steps for light in frame]
    assert [Marker(light.place, light.colour, light.pattern) for light in set(lights)]


def public(before, sensed):
    """All that the table is shown of one input."""
    game = before.match.game
    match, pending, events = react(before.match, before.pending, sensed)
    return events and [
        game.view(match.state, pending, None),
        game.lights(match.state, pending),
        game.cues(before.match.state, events[-1], match.state),
        Translator("en").say(match.describe_last()),
        announcement(*(Snapshot(StoredMatch("1", "", each, False)) for each in (before.match, match))),
        match.result(),
        game.sheet(match.state),
    ]


@pytest.mark.parametrize("name", NAMES)
def test_a_face_down_card_looks_like_any_other_that_could_have_been_there(name):
    moments, end = playthrough(name, 0)
    game = end.game
    compared = 0

    def face_down(moment, card):
        return game.reading(moment.match.state, moment.pending, card) is Reading.FACE_DOWN

    for moment in moments:
        if not (isinstance(moment.sensed, Card) and face_down(moment, moment.sensed.name)):
            continue
        # A card that its owner plays in the open is no secret, even if a slip would have been.
        if any(game.actor(moment.match.state, event) is not None for event in moment.events):
            continue
        shown = public(moment, moment.sensed)
        for card in game.cards(end.header.options):
            if card != moment.sensed.name and face_down(moment, card):
                assert public(moment, Card(card)) == shown
                compared += 1
    assert bool(compared) == (name not in WITHOUT_SECRETS)


@pytest.mark.parametrize("name", NAMES)
def test_the_pages_show_every_kind_of_moment_and_names_stay_text(name):
    moments, end = playthrough(name, 1)
    kinds = set()
    with application() as table:
        stranger = client_of(table.app, "192.0.2.7")
        assert "options." in table.client.get(f"/new?game={name}").text
        assert table.client.get(f"/static/{name}/style.css").status_code == 200
        match_id = table.start(end.header.as_json())
        for event in log_of(moments):
            finished = table.send(match_id, parsing.event_as_json(event))["finished"]
            if event.do not in kinds or finished:
                kinds.add(event.do)
                pages = [table.client.get("/"), table.client.get("/page/fix"), stranger.get("/")]
                pages.append(stranger.get("/stage"))
                assert [page.status_code for page in pages] == [200] * 4
                assert not any("<i>P" in page.text for page in pages)
                assert not re.search("data-(event|choose|post)", pages[2].text + pages[3].text)
        assert f"&lt;i&gt;P{end.outcome.winners[0]}" in pages[0].text


def test_the_third_game_can_be_watched_through_the_benchs_reader():
    with application() as table:
        started = table.client.post("/page/start", json={"game": THIRD, "players": [], "mode": "virtual"})
        assert started.status_code == 200
        wait_until(lambda: table.hosted.supervisor.is_simulating)
        table.client.post("/page/virtual/play", json={"pause_s": 0})
        wait_until(lambda: table.loop.snapshot.stored.match.outcome.finished)
        assert "wins!" in table.client.get("/").text


def test_nothing_outside_a_games_folder_imports_it():
    package = Path(games.__file__).parent.parent
    for game in games.all_games().values():
        outside = [path for path in package.rglob("*.py") if game.folder not in path.parents]
        assert [path for path in outside if f"games.{game.folder.name}" in path.read_text()] == []


def test_a_game_has_only_the_parts_that_it_declares():
    third = games.all_games()[THIRD]
    packen_wirs = games.all_games()["packen-wirs"]
    assert (third.lesson, third.camera) == (None, None)
    assert packen_wirs.lesson.steps and packen_wirs.camera.pieces(packen_wirs.options_model())
