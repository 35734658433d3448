import pytest

from tablekeeper.bench.clock import BenchClock
from tablekeeper.bench.room import PICTURE_PX, PX_PER_MM, SPOTS, BenchRoom
from tablekeeper.bench.room_camera import BenchCamera
from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.devices.camera.feed import Feed


@pytest.mark.parametrize(("fault", "words"), [("unplugged",) * 2, ("frozen",) * 2, ("covered", "black")])
def test_the_real_feed_notices_each_of_the_benchs_faults(fault, words):
    room, clock = BenchRoom(), BenchClock()
    feed = Feed(lambda: BenchCamera(room, clock), clock, Health("camera", True, Text("ok"), simulated=True))
    for state in ("none", fault, "none"):
        room.fault, healthy = state, state == "none"
        for _ in range(3 if healthy else 22):
            feed.step()
        assert (feed.health.ok, feed.health.simulated) == (healthy, True)
        assert healthy or words in str(feed.health.detail)


def test_the_nearest_piece_is_dragged_and_can_be_dragged_out():
    room = BenchRoom()
    room.stock(["chair", "sofa"])
    room.put("chair", "carpet")
    room.put("sofa", "spot")
    before = room.scene.puts
    room.drag((0.5, 0.5), (0.5 + 10 * PX_PER_MM / PICTURE_PX[0], 0.5))
    assert room.scene.puts["chair"].x == pytest.approx(before["chair"].x + 10)
    room.drag((0.5, 0.5), (0.5, 1.0))
    assert room.scene.puts == {"sofa": before["sofa"]}


def test_pieces_beyond_the_last_spot_stay_out_of_the_room():
    room, names = BenchRoom(), [f"piece {number}" for number in range(20)]
    room.stock(names)
    room.tidy(names)
    room.put(names[-1], "spot")
    assert list(room.scene.puts) == names[: len(SPOTS)]
