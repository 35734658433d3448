import pytest

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Translator
from tablekeeper.editions.document import as_toml, default_edition, parse_edition
from tablekeeper.editions.form import edition_from, rows_of
from tablekeeper.games.packen_wirs.edition import STAND_IN, Edition, Furniture
from tablekeeper.games.packen_wirs.stacks import boxes_of, stack_of, top_of
from tests.support import camera
from tests.support.server import application


def card(*pieces, **poses):
    return Furniture(card="x", pay=2, pieces=pieces, **poses)


def test_each_piece_lies_on_the_one_before_and_the_stack_fits_its_square():
    boxes = stack_of(card("table", "chair", "clock"))
    table, chair = (len(boxes_of(name)) for name in ("table", "chair"))
    assert min(box[1] for box in boxes[table : table + chair]) == pytest.approx(top_of(boxes[:table]))
    assert top_of(boxes) == pytest.approx(20)


def test_a_piece_is_drawn_upside_down_or_on_its_side():
    def top_board(**poses):
        return stack_of(card("table", **poses))[-1][1:4]

    assert top_board() == (9, 20, 1.5)
    assert top_board(upside_down=("table",)) == (0, 20, 1.5)
    assert top_board(on_side=("table",)) == (0, 1.5, 20)


def test_stacks_survive_the_form_and_the_file_and_are_stored_only_where_there_are_any():
    edition = default_edition()
    assert edition_from(edition.game, edition.name, rows_of(edition)) == edition
    assert parse_edition(as_toml(edition, Translator("ja")), "file") == edition
    assert [len(row) for row in edition.as_json()["furniture"]] == [3] * 5 + [4]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"upside_down": "stool"}, "row 6, “Upside down”: .*not one of this card's pieces"),
        ({"on_side": "chair"}, "row 6, “On its side”: .*both upside down and on its side"),
    ],
)
def test_the_form_refuses_a_pose_that_cannot_be(typed, words):
    edition = default_edition()
    rows = rows_of(edition)
    rows["furniture"][5] |= typed
    with pytest.raises(InputError, match=words):
        edition_from(edition.game, "Ours", rows)


def test_the_stand_in_of_a_stored_match_without_stacks_is_still_the_stand_in():
    stored = STAND_IN.model_dump(exclude={"furniture": {"__all__": {"upside_down"}}})
    assert Edition.model_validate(stored).is_stand_in


def test_the_page_draws_the_stack_and_the_camera_is_told_of_it():
    header = camera.header(["chair"], ["sofa"])
    header["options"]["edition"]["furniture"][0]["on_side"] = ["chair"]
    with application() as server:
        server.send(server.start(header), camera.ARRIVE)
        page = server.client.get("/").text
        match = server.settled().stored.match
    assert 'aria-label="Stack on the entrance card: chair (on its side)."' in page
    assert page.count("<rect", page.index("p-stack")) >= len(boxes_of("chair"))
    assert match.game.camera.request(match.state).is_stacked
