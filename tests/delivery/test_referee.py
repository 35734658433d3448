"""The referee at a real table with its store, on the bench's clock and frames. The verdicts are scripted."""

from concurrent.futures import Future
from contextlib import closing
from types import SimpleNamespace

import pytest

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.room import BenchRoom
from tablekeeper.bench.room_camera import BenchCamera
from tablekeeper.core.words import Text
from tablekeeper.delivery.frame_judge import FrameJudge
from tablekeeper.delivery.watcher import DeliveryWatcher
from tablekeeper.games.values import Press
from tablekeeper.records.database import Database, database_path
from tablekeeper.records.parsing import parse_event, parse_header
from tablekeeper.records.store import MatchStore, Source
from tablekeeper.rooms.shelf import ProfileFile
from tablekeeper.table.loop import TableLoop
from tablekeeper.table.signals import holds_still
from tablekeeper.table.table import Refused, Table
from tablekeeper.vision import decode_picture
from tests.support.camera import ARRIVE, HELPER, PAY, UNDO, glimpsed, header, seen
from tests.support.packen_wirs import deliver

PAID = (PAY, PAY, 0)
UNPAID = (0, 0, 0)
STATES = {"outside": "absent", "carpet": "on_carpet", "spot": "placed", "toppled": "toppled"}


class Stage:
    def __init__(self, store):
        self.store = store
        self.clock = BenchClock()
        self.room = BenchRoom()
        self.room.stock(["dresser"])
        self.camera = BenchCamera(self.room, self.clock)
        self.profile = SimpleNamespace(piece_names=["dresser", "chair", "sofa"])
        self.state = "absent"
        self.judged = 0
        self.sounds = []
        self.power_on()
        self.id = self.do(lambda table: table.start(parse_header(header()))).id

    def power_on(self):
        self.loop = TableLoop(Table(self.store))
        self.watcher = DeliveryWatcher(self.loop, self.clock, Source("camera"), 2)
        self.loop.listen(lambda _, cues: self.sounds.extend((cue.sound, self.held) for cue in cues))
        loaded = Future()
        loaded.set_result(self)
        room = SimpleNamespace(referee=lambda pieces: loaded, profiles=ProfileFile("room"))
        self.frame_judge = FrameJudge(self.watcher, room, self.clock)

    def restart(self):
        self.loop.close()
        self.power_on()

    def close(self):
        self.loop.close()

    @property
    def held(self):
        return holds_still(self.loop.snapshot)

    def judge(self, picture, expect):
        self.judged += 1
        return seen(**dict.fromkeys(expect, self.state))

    def glimpser(self):
        return self.glimpse

    def glimpse(self, picture, expect):
        return glimpsed(**{name: 0 for name in expect if self.state == "toppled"})

    def do(self, work):
        result = self.loop.call(work).result()
        self.loop.call(lambda table: None).result()
        return result

    def send(self, *events):
        for fields in events:
            event = parse_event(self.match.game, fields)
            self.do(lambda table, event=event: table.submit(self.id, event, Source("http")))

    def press(self, button):
        self.do(lambda table: table.sense(Press(button), Source("panel")))

    def put(self, *places, for_s=0.8):
        for place in places:
            self.room.put("dresser", place)
            self.state = STATES[place]
            self.wait(for_s)

    def wait(self, duration_s):
        for _ in range(round(duration_s * 10)):
            self.do(lambda table: None)
            self.frame_judge.see(self.camera.read())
        self.do(lambda table: None)

    @property
    def match(self):
        return self.loop.snapshot.stored.match

    @property
    def view(self):
        return self.loop.snapshot.camera

    def scores_after_a_while(self):
        self.wait(3.5)
        return self.match.outcome.scores

    def last_entry(self):
        return self.store.entries(self.store.summary(self.id))[-1]


@pytest.fixture
def stage():
    with closing(Database(database_path())) as database, closing(Stage(MatchStore(database))) as stage:
        stage.send(ARRIVE, HELPER)
        stage.put("outside")
        yield stage


def test_it_pays_stores_the_picture_and_frees_the_lights_for_the_celebration(stage):
    stage.put("carpet", "spot")
    assert (stage.view.seconds_left, stage.held) == (2, True)
    assert stage.scores_after_a_while() == PAID
    entry = stage.last_entry()
    assert (entry.source, entry.event.landing_seen) == ("camera", True)
    assert decode_picture(stage.store.picture(stage.id, entry.seq)).shape == (720, 960, 3)
    assert stage.sounds[-3:] == [("read", True), ("read", True), ("won", False)]
    assert stage.view is None


def test_a_still_scene_is_judged_once_and_a_moving_one_only_glimpsed(stage):
    stage.wait(2)
    stage.put(*["carpet", "outside"] * 3, for_s=0.3)
    assert stage.judged == 1


def test_a_fall_too_short_for_a_still_view_is_left_to_the_table_with_its_picture(stage):
    stage.put("toppled", for_s=0.4)
    stage.put("carpet", "spot")
    assert stage.judged == 3
    assert stage.scores_after_a_while() == UNPAID
    assert str(stage.view.headline) == "This seemed to fall on the way: dresser. The table decides."
    stage.send(deliver(False))
    assert stage.store.picture_seqs(stage.id) == [3]


@pytest.mark.parametrize("button", ["ok", "up", "star"])
def test_any_button_stops_the_countdown_and_does_nothing_else(stage, button):
    stage.put("spot")
    stage.press(button)
    assert stage.loop.snapshot.pending == stage.match.game.idle
    stage.press("ok")
    assert stage.scores_after_a_while() == UNPAID
    assert str(stage.view.headline) == "The payout was stopped. The table decides."
    stage.press("up")
    stage.press("ok")
    assert stage.match.outcome.scores == PAID
    assert stage.store.picture_seqs(stage.id) == [3]


def test_an_answer_that_the_table_has_begun_is_not_overtaken(stage):
    stage.press("down")
    stage.put("spot")
    assert stage.scores_after_a_while() == UNPAID


def test_a_topple_is_remembered_across_a_restart_and_an_undone_helper(stage):
    stage.put("toppled")
    evidence = stage.watcher.watched.carry.picture_for(False)
    stage.restart()
    stage.send(UNDO)
    stage.put("outside")
    stage.send(HELPER)
    stage.put("carpet", "spot")
    assert stage.scores_after_a_while() == UNPAID
    stage.press("ok")
    entry = stage.last_entry()
    assert (entry.source, entry.event.ok) == ("panel", False)
    assert stage.store.picture(stage.id, entry.seq) == evidence


@pytest.mark.parametrize("ok", [True, False])
def test_an_undone_verdict_is_never_paid_again_even_with_the_notes_lost(stage, home, ok):
    stage.send(deliver(ok), UNDO)
    for notes in (home / "carries").iterdir():
        notes.unlink()
    stage.restart()
    stage.put("carpet", "spot")
    assert stage.scores_after_a_while() == UNPAID
    assert "was undone" in str(stage.view.headline)


def test_a_restart_in_a_clean_carry_still_pays(stage):
    stage.restart()
    stage.put("outside", "spot")
    assert stage.scores_after_a_while() == PAID


@pytest.mark.parametrize("absence", ["restart", "another match"])
def test_a_piece_that_came_in_while_the_camera_was_away_is_left_to_the_table(stage, absence):
    if absence == "restart":
        stage.restart()
    else:
        stage.do(lambda table: table.start(parse_header(header())))
        stage.do(lambda table: table.resume(stage.store.load(stage.id)))
    stage.put("carpet", "spot")
    assert stage.scores_after_a_while() == UNPAID
    assert "missed part of the carry" in str(stage.view.headline)


def test_six_blind_seconds_leave_the_carry_to_the_table_also_after_a_restart(stage):
    stage.frame_judge.cannot_see(Text("The camera cannot judge, so the table decides."))
    stage.clock.sleep(6)
    stage.put("outside")
    stage.restart()
    stage.put("outside", "carpet", "spot")
    assert stage.scores_after_a_while() == UNPAID
    assert "missed part of the carry" in str(stage.view.headline)
    stage.press("ok")
    assert stage.match.outcome.scores == PAID


def test_damaged_notes_are_not_taken_for_clean_ones(stage, home):
    for notes in (home / "carries").iterdir():
        notes.write_bytes(notes.read_bytes()[:20])
    stage.restart()
    stage.put("carpet", "spot")
    assert stage.scores_after_a_while() == UNPAID


def test_losing_the_camera_for_a_moment_ends_the_countdown_and_frees_the_lights(stage):
    stage.put("spot")
    stage.frame_judge.cannot_see(Text("The camera cannot judge, so the table decides."))
    stage.clock.sleep(1)
    stage.do(lambda table: None)
    assert (stage.view.seconds_left, stage.held) == (None, False)
    stage.wait(2)
    assert stage.match.outcome.scores == UNPAID
    assert stage.scores_after_a_while() == PAID


def test_a_late_confirmation_is_refused(stage):
    stage.put("toppled")
    stage.send(deliver(False), {**ARRIVE, "card": "b"}, HELPER)
    with pytest.raises(Refused):
        stage.do(lambda table: table.give_verdict(stage.id, False, Source("http"), after=2))


def test_the_table_is_told_which_pieces_were_not_taught(stage):
    stage.profile.piece_names = ["chair"]
    stage.put("spot")
    assert stage.scores_after_a_while() == UNPAID
    assert "was not taught: dresser, sofa." in str(stage.view.warning)
