import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tablekeeper.games import all_games
from tests.support.chromium import PHONE, overflows_sideways


def tab_to(page, control):
    for _ in range(40):
        if control.evaluate("control => control === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    raise AssertionError("the keyboard does not reach it")


def test_a_lesson_by_keyboard_alone(server, visit, photograph):
    page = visit(f"{server.url}/learn/xactika/lesson?step=3")
    tab_to(page, page.locator('button[value*="3333"]'))
    expect(page.locator("#announcer")).to_contain_text("You must play a card with cone ×1.")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Only a player who has none may play any card.")).to_be_visible()
    photograph(page, "lesson-refused")
    tab_to(page, page.locator('button[value*="2213"]'))
    expect(page.get_by_role("link", name="Next step")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="The later card wins a tie")).to_be_visible()


@pytest.mark.parametrize(("name", "index"), [("xactika", 0), ("packen-wirs", 1)])
def test_practice_on_a_phone_in_japanese_keeps_its_place(server, visit, photograph, name, index):
    page = visit(f"{server.url}/learn", PHONE, "ja")
    photograph(page, "learn-phone")
    page.get_by_role("button", name="練習を始める").nth(index).tap()
    board = page.locator("#learn")
    dealt = board.get_attribute("data-address")
    page.get_by_role("button", name="ヒントを見る").tap()
    expect(page.locator(".hinted")).to_be_focused()
    photograph(page, f"practice-{name}-phone")
    assert not overflows_sideways(page)
    page.keyboard.press("Enter")
    expect(board).not_to_have_attribute("data-address", dealt)
    moved = board.get_attribute("data-address")
    shown = board.inner_text()

    page.reload()
    expect(board).to_have_text(shown, use_inner_text=True)
    other_tab = page.context.new_page()
    other_tab.goto(f"{server.url}/learn")
    expect(other_tab.get_by_role("link", name="前回の続きから")).to_have_attribute("href", moved)
    page.go_back()
    expect(board).to_have_attribute("data-address", dealt)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_each_teaching_sheet_prints_on_one_page(server, visit, language):
    page = visit(f"{server.url}/learn", language=language)
    for name in all_games():
        page.goto(f"{server.url}/learn/{name}/sheet")
        expect(page.locator(".l-paper svg").first).to_be_visible()
        for paper in ("A4", "Letter"):
            printed = page.pdf(format=paper)
            if folder := os.environ.get("SCREENSHOTS"):
                Path(folder, f"sheet-{name}-{language}-{paper}.pdf").write_bytes(printed)
            assert len(re.findall(rb"/Type /Page\b", printed)) == 1, (name, paper)
