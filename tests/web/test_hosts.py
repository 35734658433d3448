import pytest

from tests.support.server import application


@pytest.mark.parametrize("written", ["table.lan", "table.lan:8000", "http://Table.lan:8000/", " table.lan."])
def test_a_host_counts_however_it_was_copied(home, written):
    home.mkdir()
    (home / "settings.toml").write_text(f'[table]\nhosts = ["{written}"]')
    with application() as server:
        assert server.client.get("/", headers={"Host": "table.lan:8000"}).status_code == 200
        assert server.client.get("/", headers={"Host": "other.lan:8000"}).status_code == 403


def test_a_browser_under_an_unknown_name_gets_a_page_in_its_language():
    with application() as server:
        answer = server.client.get(
            "/", headers={"Host": "table.lan", "Accept": "text/html", "Accept-Language": "ja-JP"}
        )
    assert answer.status_code == 403 and "text/html" in answer.headers["content-type"]
    assert "名前" in answer.text and "[table] hosts" in answer.text.replace(" の ", " ")
