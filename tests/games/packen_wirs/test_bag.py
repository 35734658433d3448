import random

import pytest

from tests.support.packen_wirs import GAME, LOADS, RING, Play, deliver, header, helper, move, show
from tests.support.server import application

BONUS_DUE = (*LOADS, move("red", 7), RING, move("red", 5), show(4), helper(0), deliver(False))


@pytest.mark.parametrize(
    ("coins", "buttons", "results"), [(10, 10, {0, 1, 2, 3}), (2, 2, {1, 2}), (1, 0, {1})]
)
def test_three_draws_take_from_the_bag_without_putting_back(coins, buttons, results):
    state = Play(*BONUS_DUE, bag_coins=coins, bag_buttons=buttons).state
    chance = random.Random(1)
    assert {GAME.chance.draw(state, 3, chance).coins for _ in range(200)} == results


def test_the_draw_is_logged_once_and_only_when_it_is_due():
    with application() as table:
        match_id = table.start(header(bag_buttons=0))
        assert table.client.post("/page/draw", json={"times": 3, "after": 0}).json()["code"] == "load_due"
        seq = table.send(match_id, *BONUS_DUE)["seq"]
        statuses = [
            table.client.post("/page/draw", json={"times": 99, "after": seq}).status_code for _ in "12"
        ]
        assert (statuses, table.result(match_id)["scores"]) == ([200, 409], [0, 3, 0])
        # The only card that could be loaded next has been loaded too.
        table.send(match_id, {"do": "undo"})
        logged = table.store.load(match_id).match
        assert logged.last_step.event.model_dump() == {"do": "bonus", "coins": 3, "bag_draws": 3}
        assert logged.undo_passes_reveal()
