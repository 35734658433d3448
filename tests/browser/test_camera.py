import pytest
from playwright.sync_api import expect

from tablekeeper.bench.room import PICTURE_PX
from tablekeeper.bench.room_picture import corners_px
from tablekeeper.web.sessions.room import RoomSession
from tests.support import camera
from tests.support.chromium import PHONE, overflows_sideways
from tests.support.server import server_thread, wait_until


def test_a_person_rearranges_the_bench_room_and_stops_the_payout(visit, photograph, home):
    home.mkdir()
    (home / "settings.toml").write_text("[camera]\ncountdown_s = 30\n")
    with server_thread(bench=True) as server:
        match_id = server.start(camera.header())
        server.send(match_id, camera.ARRIVE, camera.HELPER)
        page = visit(server.url)
        panel = page.locator("#camera")
        expect(panel).to_contain_text("dresser: not in the box")
        page.get_by_role("button", name="Off its spot").click()
        expect(panel).to_contain_text("mm too far down")
        expect(panel.locator("canvas[data-live]")).to_be_visible()
        photograph(page, "camera-hint")
        phone = visit(server.url, PHONE, "ja")
        expect(phone.locator("#camera")).to_contain_text("mmずれています")
        assert not overflows_sideways(phone)
        photograph(phone, "camera-hint-ja")
        phone.close()

        page.get_by_role("button", name="On its spot", exact=True).click()
        expect(panel.get_by_role("timer")).to_be_in_viewport()
        photograph(page, "camera-countdown")
        page.locator("#fix").click()
        expect(panel).to_contain_text("The payout was stopped.")
        expect(page.locator("#dialog")).to_be_visible()
        page.keyboard.press("Escape")

        page.get_by_role("button", name="Topple it").click()
        expect(panel).to_contain_text("Seen toppled: dresser.")
        photograph(page, "camera-toppled")
        page.locator("#camera-confirm").click()
        expect(panel).to_have_count(0)
        assert server.result(match_id)["scores"] == [0, 0, 0]
        assert server.store.picture_seqs(match_id) == [3]


def test_a_room_is_taught_on_the_page(visit, photograph):
    with server_thread(bench=True) as server:
        page = visit(f"{server.url}/room")
        page.locator("#teach").click()
        canvas = page.locator("canvas[data-live]")
        expect(page.locator(".c-corner")).to_have_count(4)
        box = canvas.bounding_box()
        for x, y in reversed(corners_px()):
            canvas.click(
                position={"x": x / PICTURE_PX[0] * box["width"], "y": y / PICTURE_PX[1] * box["height"]}
            )
        assert float(page.get_by_label("x1").input_value()) == pytest.approx(
            corners_px()[0][0] / 9.6, abs=0.3
        )
        photograph(page, "room-corners")
        for name in page.locator(".c-piece > input").all()[1:]:
            name.fill("")
        page.get_by_label("The room has a carpet").uncheck()
        page.locator("#start").click()

        prompt = page.locator('[data-slot="prompt"]')
        room = server.rig.room
        expect(prompt).to_contain_text("armchair: put it on its spot")
        page.get_by_role("button", name="Hand over the box").click()
        expect(prompt).to_contain_text("A hand or a stick is over the box.")
        photograph(page, "room-hand")
        room.put("armchair", "spot")
        room.reach_in(False)
        expect(prompt).to_contain_text("armchair: lay it on its back")
        session = server.session(RoomSession)
        while view := session.guide.prompt.view:
            server.client.post("/room/step", json={"do": "skip", "view": view})
        expect(prompt).to_contain_text("The profile holds")
        photograph(page, "room-passed")
        page.locator("#finish").click()
        expect(page.locator("main")).to_contain_text("pieces that the camera was not taught: sofa, dresser")
        wait_until(lambda: session.guide is None)
        photograph(page, "room-overview")
