"""The pages on which an owner describes, shares and prints an edition."""

import hashlib
from pathlib import PurePath
from urllib.parse import quote

from fastapi import APIRouter, Response

from tablekeeper.core import files
from tablekeeper.core.words import Text
from tablekeeper.editions import document, form, shelf
from tablekeeper.editions.document import Edition
from tablekeeper.games.editions import Paper
from tablekeeper.records import parsing
from tablekeeper.tags.renaming import follow_renames
from tablekeeper.web.bodies import EDITION_LIMIT_BYTES, Form, Upload
from tablekeeper.web.context import TheApp
from tablekeeper.web.encodings import with_encoding
from tablekeeper.web.failures import question
from tablekeeper.web.rendering import page
from tablekeeper.web.viewer import Viewing

router = APIRouter(include_in_schema=False)


class _EditionForm(Form):
    game: str
    name: str
    rows: dict[str, tuple[dict[str, str], ...]] = {}  # noqa: RUF012 (pydantic copies it)
    replacing: str = ""
    # The fingerprint of the edition that is being replaced, as it was when the form was opened.
    based_on: str = ""
    sure: bool = False


class _RemoveForm(Form):
    saved: str


def _chosen(game: str | None, saved: str | None) -> Edition:
    return shelf.find(saved).require_edition() if saved else document.default_edition(game)


def _fingerprint(edition: Edition | None) -> str:
    return hashlib.sha256(edition.record.model_dump_json().encode()).hexdigest() if edition else ""


def _download(data: bytes, media_type: str, disposition: str, name: str) -> Response:
    headers = {"Content-Disposition": f"{disposition}; filename*=UTF-8''{quote(name)}"}
    return Response(data, media_type=media_type, headers=headers)


def _to_the_list(saved: shelf.Saved) -> dict[str, str]:
    return {"go": f"/editions?saved={quote(saved.key)}"}


@router.get("/editions")
def list_editions(viewer: Viewing, saved: str | None = None) -> Response:
    defaults = [document.default_edition(game.name) for game in document.games_with_editions()]
    return page("editions.html", viewer, defaults=defaults, shelf=shelf.saved_editions(), just_saved=saved)


@router.get("/editions/edit")
def edit(viewer: Viewing, game: str | None = None, saved: str | None = None, copy: bool = False) -> Response:
    edition = _chosen(game, saved)
    rows = form.rows_of(edition)
    if not (saved or copy):
        rows = {key: [dict.fromkeys(row, "") for row in section] for key, section in rows.items()}
    replacing = saved if saved and not copy else ""
    return page(
        "edition.html",
        viewer,
        edition.game,
        sections=edition.part.sections,
        rows=rows,
        name=edition.name if replacing else "",
        replacing=replacing,
        based_on=_fingerprint(edition) if replacing else "",
    )


@router.get("/editions/file")
def download(viewer: Viewing, game: str | None = None, saved: str | None = None) -> Response:
    if saved:
        path = shelf.find(saved).path
        return _download(
            files.read_bytes(path, document.LIMIT_BYTES), "application/toml", "attachment", path.name
        )
    edition = document.default_edition(game)
    text = document.as_toml(edition, viewer.translator())
    return _download(text.encode(), "application/toml", "attachment", f"{shelf.file_stem(edition.name)}.toml")


@router.get("/editions/print")
def print_edition(
    viewer: Viewing, game: str | None = None, saved: str | None = None, paper: Paper = "a4"
) -> Response:
    edition = _chosen(game, saved)
    pdf = edition.part.pdf(edition.record, paper, viewer.translator().say)
    return _download(pdf, "application/pdf", "inline", f"{shelf.file_stem(edition.name)}.pdf")


@router.post("/page/editions/save", max_body_size=EDITION_LIMIT_BYTES)
def save(typed: _EditionForm, app: TheApp, viewer: Viewing) -> dict[str, str]:
    edition = form.edition_from(parsing.find_game(typed.game), typed.name, typed.rows)
    before = shelf.find(typed.replacing).edition if typed.replacing else None
    # A second tap on Save finds its own work there.
    is_stale = typed.based_on and before != edition and _fingerprint(before) != typed.based_on
    if is_stale and not typed.sure:
        raise question(
            Text(
                "This edition has been saved again since this form was opened. "
                "Replace that with what is here?"
            )
        )
    saved = shelf.save(edition, document.as_toml(edition, viewer.translator()), typed.replacing)
    if before:
        follow_renames(app.tags, before, edition)
    return _to_the_list(saved)


@router.post("/page/editions/add", max_body_size=document.LIMIT_BYTES)
def add(data: Upload, name: str = "edition.toml") -> dict[str, str]:
    source = PurePath(name).name
    decoded = files.decode_text(data, source)
    saved = shelf.save(document.parse_edition(decoded.text, source), decoded.text)
    return {"go": with_encoding(_to_the_list(saved)["go"], decoded)}


@router.post("/page/editions/remove")
def remove(form: _RemoveForm) -> dict[str, str]:
    shelf.remove(form.saved)
    return {"go": "/editions"}
