from tablekeeper.editions import document, form
from tablekeeper.records.tag_book import Tag
from tests.support.server import application

A = "04:A8:1D:12:DE:5F:80"
B = "04:A9:1D:12:DE:5F:80"


def test_a_card_that_is_renamed_in_the_form_keeps_its_sticker():
    rows = form.rows_of(document.default_edition())
    fields = {"game": "packen-wirs", "name": "Mine", "rows": rows}
    with application() as server:
        assert server.client.post("/page/editions/save", json=fields).status_code == 200
        server.app.tags.change(
            save=[Tag(A, "packen-wirs", "furniture-Piano"), Tag(B, "packen-wirs", "furniture-Sofa")]
        )
        rows["furniture"][4]["card"] = "ピアノ"
        del rows["furniture"][1]
        assert (
            server.client.post("/page/editions/save", json=fields | {"replacing": "mine"}).status_code == 200
        )
        assert [tag.card for tag in server.app.tags.all()] == ["furniture-ピアノ", "furniture-Sofa"]
