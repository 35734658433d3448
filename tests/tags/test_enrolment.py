"""Enrolment over the real driver, on the bench's chip and clock."""

import json

import pytest

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.jig import REFERENCE_UID, demonstration_deck
from tablekeeper.bench.pad import BenchPad, roll_of_uids
from tablekeeper.cli.tag_console import EnrolmentConsole
from tablekeeper.core.locks import sole_server
from tablekeeper.devices.nfc.uid import format_uid
from tablekeeper.games import all_games
from tablekeeper.records.connections import IN_MEMORY
from tablekeeper.records.database import Database
from tablekeeper.records.tag_book import Tag, TagBook
from tablekeeper.tags.deck import Deck
from tablekeeper.tags.enrolment_modes import AnyOrder, InOrder, RollCall
from tablekeeper.tags.inspection import LotTest, Unfit, steady_uid
from tests.support.readers import spi_modules

UIDS = roll_of_uids(90)
A, B, C = UIDS[:3]


@pytest.fixture
def pad():
    return BenchPad(BenchClock())


@pytest.fixture
def deck():
    game = all_games()["xactika"]
    return Deck(TagBook(Database(IN_MEMORY)), game, game.options_model())


@pytest.fixture
def touch(pad):
    reader = pad.open_reader()

    def hold(enrolment, *uids, **traits):
        tags = [pad.place(uid, **traits) for uid in uids]
        enrolment.touch(uids, reader)
        for tag in tags:
            pad.field.remove(tag)
        return str(enrolment.news.text) if enrolment.news else None

    return hold


def cards_of(deck):
    return {tag.uid: tag.card for tag in deck.tags()}


def test_a_whole_deck_with_a_skipped_card_and_a_resume(deck, touch):
    first = InOrder(deck)
    first.skip()
    for uid in UIDS[:80]:
        touch(first, uid)
    assert (first.finished, first.progress(), first.missing()) == (True, (80, 81), ["1111"])
    resumed = InOrder(deck)
    touch(resumed, UIDS[80])
    assert resumed.finished
    assert [tag.uid for tag in deck.tags()] == [UIDS[80], *UIDS[:80]]


def test_back_takes_back_each_step_and_then_reaches_the_last_runs_cards(deck, touch):
    deck.book.save(deck.tag(A, "1111"))
    enrolment = InOrder(deck)
    touch(enrolment, B)
    enrolment.skip()
    shown = []
    while enrolment.can_go_back:
        enrolment.back()
        shown.append(enrolment.card)
    assert (shown, cards_of(deck)) == (["1113", "1112", "1111"], {A: "1111"})
    touch(enrolment, C)
    assert (enrolment.card, cards_of(deck)) == ("1112", {C: "1111"})
    enrolment.back()
    assert cards_of(deck) == {A: "1111"}


@pytest.mark.parametrize(
    ("known", "use"),
    [
        (Tag(A, "xactika", "3333"), "star ×3, in this deck"),
        (Tag(A, "xactika", "1111", "club"), 'deck "club" of Xactika'),
        (Tag(A, "packen-wirs", "lift"), "Packen Wir's"),
        (Tag(A, deck=None), "a tag to ignore"),
    ],
)
def test_a_tag_in_use_moves_only_if_the_owner_says_so(deck, touch, known, use):
    deck.book.save(known)
    enrolment = InOrder(deck)
    assert use in touch(enrolment, A)
    assert (enrolment.card, deck.book.all()) == ("1111", [known])
    enrolment.accept_offer()
    assert (enrolment.card, deck.book.all()) == ("1112", [deck.tag(A, "1111")])
    enrolment.back()
    assert deck.book.all() == [known]


def test_phones_pairs_glimpses_and_faults_enrol_nothing(deck, pad, touch):
    enrolment = InOrder(deck)
    assert "changes at each read" in touch(enrolment, "08:11:22:33")
    assert "changes at each read" in touch(enrolment, A, changes_uid=True)
    assert "Two tags" in touch(enrolment, A, B)
    assert "read only once" in touch(enrolment, A, answer_rate=0)
    pad.chip.faults.bus_reads = 0xFF
    assert "Check the wiring" in touch(enrolment, A)
    assert (enrolment.card, deck.book.all()) == ("1111", [])


def test_the_next_card_following_closely_is_not_taken_for_a_phone(pad):
    pad.place(B)
    with pytest.raises(Unfit, match="only once"):
        steady_uid((A,), pad.open_reader())


def test_several_of_a_kind_and_replacing_one_of_them(deck, touch):
    adding = InOrder(deck, several=True, cards=["2222"])
    touch(adding, A)
    touch(adding, B)
    assert "counted already" in touch(adding, A)
    adding.skip()
    assert adding.finished and deck.repeats()
    replacing = InOrder(deck, cards=["2222"], old_uid=A)
    touch(replacing, B)
    assert cards_of(deck) == {A: "2222", B: "2222"}
    touch(replacing, C)
    assert cards_of(deck) == {B: "2222", C: "2222"}


def test_any_order_asks_before_it_replaces_a_sticker(deck, touch):
    enrolment = AnyOrder(deck)
    touch(enrolment, A)
    enrolment.name("3121")
    touch(enrolment, B)
    enrolment.name("3121")
    assert (enrolment.unnamed, cards_of(deck)) == (B, {A: "3121"})
    enrolment.accept_offer()
    touch(enrolment, C)
    enrolment.ignore()
    assert (cards_of(deck), deck.book.ignored()) == ({B: "3121"}, [C])


def test_a_roll_call_names_the_card_that_is_not_in_the_box(deck, touch):
    deck.book.change(save=map(deck.tag, UIDS[:80], deck.cards))
    roll_call = RollCall(deck)
    for uid in [*UIDS[1:80], B]:
        touch(roll_call, uid)
    assert "not enrolled" in touch(roll_call, UIDS[85])
    assert (roll_call.missing(), roll_call.progress()) == (["1111", "3333"], (79, 81))


def test_a_weak_sticker_is_held_back_and_a_lot_is_judged_after_ten(deck, pad, touch):
    enrolment = InOrder(deck, LotTest(pad.clock, None))
    for _ in range(2):
        assert "Replace the sticker" in touch(enrolment, A, answer_rate=0.55)
    assert deck.tags() == []
    enrolment.accept_offer()
    for uid in UIDS[1:10]:
        assert not enrolment.lot.has_verdict
        touch(enrolment, uid)
    assert len(deck.tags()) == 10
    assert "The lot is good: 1 of 10" in str(enrolment.lot.verdict)


def test_dead_stickers_count_once_the_reference_has_proved_the_reader(deck, pad, touch):
    enrolment = InOrder(deck, LotTest(pad.clock, REFERENCE_UID))
    enrolment.report_silence()
    assert "no reference tag" in str(enrolment.news.text)
    touch(enrolment, REFERENCE_UID)
    for _ in range(10):
        enrolment.report_silence()
    assert "The lot is weak: 10 of 10" in str(enrolment.lot.verdict)
    assert deck.tags() == []


def at_the_terminal(enrolment, pad, *steps):
    """A step is a line to type, or a tuple of tags to slide. One follows another every two seconds."""
    waiting = list(enumerate([*steps, "q"], 1))
    start_s = pad.clock.now_s()

    def next_line():
        if pad.clock.now_s() < start_s + 2 * waiting[0][0]:
            return None
        step = waiting.pop(0)[1]
        if isinstance(step, str):
            return step
        pad.slide(step[0], duration_s=0.2, changes_uid=len(step) > 1)
        return None

    return EnrolmentConsole(enrolment, pad.open_reader, pad.clock, next_line).run()


def test_the_terminal_shows_skips_and_goes_back(deck, pad, capsys):
    assert at_the_terminal(InOrder(deck), pad, (A,), "s", (B,), "Ｂ", (A,), (UIDS[5], "a phone"), (C,))
    assert cards_of(deck) == {A: "1111", C: "1113"}
    said = capsys.readouterr().err
    assert "[2/81] Touch 1121" in said and "already in use" in said
    assert said.count("changes at each read") == 1


def test_the_terminal_asks_which_card_it_is(deck, pad, capsys):
    at_the_terminal(AnyOrder(deck), pad, (A,), "9999", "３１２１")
    assert cards_of(deck) == {A: "3121"} and 'no card "9999"' in capsys.readouterr().err


def test_the_bench_plays_an_enrolment_through_and_saves_nothing(tablekeeper):
    done = tablekeeper("tags", "add", "lift", "--game", "packen-wirs", "--reader", "bench", "--test")
    assert (done.code, done.err.count("Enrolled: Lift card"), done.err.count("PASS")) == (0, 2, 2)
    assert tablekeeper("tags", "list").out == ""


def test_a_dead_reader_or_a_running_server_stops_the_command(tablekeeper, pad, home):
    pad.chip.faults.bus_reads = 0x00
    command = ("tags", "enrol", "--game", "xactika", "--reader", "rc522:0.0")
    with spi_modules(pad.chip):
        dead = tablekeeper(*command)
        with sole_server(home):
            transfers = pad.chip.transfers
            busy = tablekeeper(*command)
    assert dead.code == 1 and "does not answer" in dead.err
    assert busy.code == 1 and "running server" in busy.err and pad.chip.transfers == transfers


def test_the_jig_names_enrolled_cards(tablekeeper, tmp_path):
    table = tmp_path / "tags.csv"
    table.write_text(f"uid,card\n{format_uid(demonstration_deck(1000)[1].uid)},3121\n")
    tablekeeper("tags", "import", table, "--game", "xactika")
    run = json.loads(tablekeeper("jig", "run", "--reader", "bench", "--tags", 2, "--json").out)
    assert [tag["card"] for tag in run["tags"]] == [None, "3121"]


def test_typed_names_reach_the_command_until_its_input_ends(tablekeeper, tmp_path, monkeypatch):
    (tmp_path / "typed").write_bytes(b"3121\r\n1111\n")
    with (tmp_path / "typed").open() as typed:
        monkeypatch.setattr("sys.stdin", typed)
        done = tablekeeper("tags", "enrol", "--game", "xactika", "--reader", "bench", "--any-order")
    assert done.code == 0 and "Without a tag: 79 of 81 cards (1112, " in done.err
