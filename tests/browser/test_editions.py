import tomllib

from playwright.sync_api import expect

from tests.support.chromium import PHONE, overflows_sideways
from tests.support.xactika import START, header


def type_rows(page, section, *rows):
    page.locator(f'[data-section="{section}"] input').first.focus()
    for row in rows:
        for index, text in enumerate(row):
            page.keyboard.insert_text(text)
            page.keyboard.press("Tab" if index < len(row) - 1 else "Enter")


def test_an_owner_describes_shares_and_plays_an_edition(server, visit, photograph, tmp_path):
    page = visit(f"{server.url}/editions")
    page.get_by_role("link", name="Describe my copy").click()
    page.get_by_label("Name of the edition").fill("Oma's <box>")
    type_rows(page, "floors", ("Meier", "2", ""), ("A slip", "1", ""), ("山田さん", "0", "3"))
    page.get_by_role("button", name="Remove this row").nth(1).click()
    type_rows(page, "furniture", *((f"Card {pay}", str(pay), "piano, stool") for pay in range(2, 9)))
    page.get_by_role("button", name="Save the edition").press("Enter")
    expect(page.locator("#toast")).to_contain_text("floor 2 is on space 2")
    photograph(page, "edition-form")
    page.get_by_label("Steps from below").nth(1).fill("5")
    page.get_by_role("button", name="Save the edition").press("Enter")
    expect(page.locator(".edition").first).to_contain_text("2 floors, 8 spaces, 7 furniture cards")
    photograph(page, "editions")

    with page.expect_download() as download:
        page.get_by_role("link", name="File to share").first.click()
    shared = download.value.path().read_text()
    assert tomllib.loads(shared)["floors"][1] == {"resident": "山田さん", "space": 7, "bonus_draws": 3}
    (tmp_path / "friend.toml").write_text(shared.replace("Oma's", "A friend's"))
    page.locator("#edition-file").set_input_files(tmp_path / "friend.toml")
    expect(page.locator(".edition h2")).to_have_count(3)

    page.locator(".edition", has_text="Oma's <box>").get_by_role("link", name="Play it").click()
    page.get_by_role("button", name="Try the virtual table").click()
    expect(page.locator(".felt")).to_contain_text("Oma's <box>")
    expect(page.locator(".p-building")).to_contain_text("山田さん")

    phone = visit(f"{server.url}/editions/edit?saved=oma-s-box", PHONE, "ja")
    expect(phone.get_by_label("下からのマス数").nth(1)).to_have_value("5")
    photograph(phone, "edition-form-phone")
    assert not overflows_sideways(phone)


def test_the_forms_keep_what_was_typed_through_a_reload_and_a_switch_of_language(server, visit):
    page = visit(server.url + "/editions/edit?game=packen-wirs")
    page.locator("[name=name]").fill("わが家")
    floors = page.locator("[data-section=floors]")
    floors.locator("[data-add-row]").click()
    floors.locator("li").last.locator("input").first.fill("屋根裏")
    count = floors.locator("li").count()
    page.locator("button.language").click()
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    expect(page.locator("[name=name]")).to_have_value("わが家")
    expect(floors.locator("li")).to_have_count(count)
    expect(floors.locator("li").last.locator("input").first).to_have_value("屋根裏")

    page.goto(server.url + "/new?game=xactika")
    for seat in range(5):
        page.locator(f'[name="players[{seat}]"]').fill(f"P{seat}")
    page.locator("label", has=page.locator("[value=low]")).click()
    page.reload()
    expect(page.locator('[name="players[4]"]')).to_be_visible()
    expect(page.locator("[value=low]")).to_be_checked()
    page.locator("button[value=real]").click()
    expect(page.locator("#live")).to_contain_text("P4")
    assert page.evaluate("Object.keys(sessionStorage).filter((key) => key.includes('/new'))") == []


def test_a_rematch_beside_a_live_match_is_put_as_a_question(server, visit):
    earlier = server.start(header(2, rounds=1))
    server.send(earlier, START, {"do": "round_tricks", "tricks": [5, 3]})
    server.send(server.start(header()), START)
    page = visit(f"{server.url}/history/matches/{earlier}")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.get_by_role("button", name="Rematch").click()
    expect(page.locator("#live")).to_have_attribute("data-match", "3")
    assert ["Set it aside" in message for message in asked] == [True]
