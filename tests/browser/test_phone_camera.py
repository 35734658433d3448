"""Chromium is the phone. Its camera is a video file, which the test draws over as the room changes."""

import re
from dataclasses import replace

import cv2
import numpy as np
from playwright.sync_api import expect

from tablekeeper.bench.room import PICTURE_PX, BenchRoom
from tablekeeper.bench.room_picture import draw_room
from tests.support import camera
from tests.support.chromium import DESKTOP, PHONE, launched_chromium, overflows_sideways
from tests.support.server import PATIENCE_S, server_thread, wait_until

NOISE = np.random.default_rng(0).integers(0, 5, (7, *PICTURE_PX[::-1], 3), np.uint8)


def film(path, scene):
    """In place, since Chromium keeps the file open, and reads each frame as it is due."""
    picture = draw_room(scene)
    with path.open("r+b" if path.exists() else "wb") as file:
        file.write(b"YUV4MPEG2 W%d H%d F10:1 Ip A1:1 C420jpeg\n" % PICTURE_PX)
        for noise in NOISE:
            file.write(b"FRAME\n" + cv2.cvtColor(cv2.add(picture, noise), cv2.COLOR_BGR2YUV_I420).tobytes())


def test_a_phone_is_invited_teaches_the_room_and_sees_a_delivery_paid(tmp_path, home, photograph):
    home.mkdir()
    (home / "settings.toml").write_text("[camera]\ncountdown_s = 2\nwidth_px = 960\nheight_px = 720\n")
    room = BenchRoom()
    room.stock(["sofa"])
    video = tmp_path / "room.y4m"
    film(video, room.scene.posed_for("empty"))
    flags = ("--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={video}")
    expect.set_options(timeout=2 * PATIENCE_S * 1000)
    with server_thread(https_port=0, lan=True) as server, launched_chromium(*flags) as browser:
        match_id = server.start(camera.header(["sofa"], ["sofa"]))
        screen = browser.new_context(**DESKTOP).new_page()
        screen.goto(f"{server.url}/room")
        screen.locator("#use-phone").click()
        link = screen.locator("[data-link]").get_attribute("data-link")
        photograph(screen, "phone-invitation")
        handset = browser.new_context(**PHONE, locale="ja", ignore_https_errors=True, permissions=["camera"])
        phone = handset.new_page()
        phone.goto(re.sub("//[^:]+", "//127.0.0.1", link))
        expect(phone.locator("#seeing")).to_have_text("箱全体が映っています。")
        assert not overflows_sideways(phone)
        photograph(phone, "phone-camera")
        address = phone.url

        screen.locator("#teach").click()
        expect(screen.locator(".c-corner")).to_have_count(4)
        for name, size_mm in zip(("width_mm", "depth_mm"), room.size_mm, strict=True):
            screen.locator(f"[name={name}]").fill(str(size_mm))
        photograph(screen, "phone-corners")
        screen.locator("#start").click()
        prompt = screen.locator('[data-slot="prompt"]')
        for view, words in (
            ("carpet", "Lay the carpet"),
            ("sofa/spot", "on its spot"),
            ("sofa/lying-1", "its back"),
        ):
            expect(prompt).to_contain_text(words)
            film(video, room.scene.posed_for(view))
        # Whether the self-check wants more depends on the weights.
        expect(prompt).to_contain_text(re.compile("The room is saved|a little more"))
        if "a little more" in prompt.inner_text():
            for words in ("stand it", "its side"):
                expect(prompt).to_contain_text(words)
                screen.get_by_text("Skip this picture").click()
        expect(prompt).to_contain_text("The room is saved.")
        film(video, room.scene)
        with screen.expect_navigation():
            screen.locator("#finish").click()

        phone.close()
        screen.goto(server.url)
        expect(screen.locator("main")).to_contain_text("Wake the phone")
        phone = handset.new_page()
        phone.goto(address)
        expect(phone.locator("#seeing")).to_have_text("箱全体が映っています。")
        server.send(match_id, camera.ARRIVE, camera.HELPER)
        expect(screen.locator("#camera")).to_contain_text("sofa: not in the box")
        room.put("sofa", "carpet")
        film(video, replace(room.scene, hand=True))
        expect(screen.locator("#camera")).to_contain_text("A hand or a stick")
        photograph(screen, "phone-carry")
        room.put("sofa", "spot")
        film(video, room.scene)
        wait_until(lambda: server.result(match_id)["finished"])
        assert server.result(match_id)["scores"] == [camera.PAY, camera.PAY, 0]
