from playwright.sync_api import expect

from tests.support.server import wait_until
from tests.support.xactika import START, header

AS_SAFARI_15 = "delete AbortSignal.timeout; delete HTMLFormElement.prototype.requestSubmit;"


def open_with(visit, url, script):
    page = visit("about:blank")
    page.add_init_script(script)
    page.goto(url)
    return page


def test_safari_15_4_plays_and_an_older_one_is_told_why_not(server, visit):
    match_id = server.start(header())
    server.send(match_id, START)
    page = open_with(visit, server.url, AS_SAFARI_15)
    page.locator('[data-tab="cards"]').click()
    form = page.locator('form[data-panel="cards"]')
    for shape, count in zip(("ball", "cube", "cone", "star"), "3121", strict=True):
        form.locator(f'input[name="card~{shape}"][value="{count}"]').click()
    wait_until(lambda: server.result(match_id)["seq"] == 2)
    expect(page.locator("#too-old")).to_be_hidden()
    expect(
        open_with(visit, server.url, "delete window.HTMLDialogElement").locator("#too-old")
    ).to_be_visible()


def test_a_full_width_minus_stays_a_minus(server, visit):
    server.send(server.start(header()), START)
    page = visit(server.url)
    page.locator("#fix").click()
    page.get_by_text("Adjust a score").click()
    points = page.locator('input[name="points"]')
    for typed in (["−３"], ["ー", "３"], ["－", "3"]):
        points.fill("")
        for text in typed:
            page.keyboard.insert_text(text)
        expect(points).to_have_value("-3")


def test_the_enter_that_confirms_a_word_in_safari_stays_in_its_field(server, visit):
    page = visit(server.url)
    name = page.locator('input[name="players[0]"]')
    name.fill("やまだ")
    name.dispatch_event("keydown", {"key": "Enter", "keyCode": 229, "isComposing": False})
    expect(name).to_be_focused()
    name.press("Enter")
    expect(page.locator('input[name="players[1]"]')).to_be_focused()
