"""The decks' page: what is enrolled, import and export, and the ignored tags."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Response

from tablekeeper.core import files
from tablekeeper.editions.likeliest import editions_of
from tablekeeper.games import all_games
from tablekeeper.records.tag_book import DEFAULT_DECK
from tablekeeper.tags import tag_table
from tablekeeper.tags.choosing import choose_deck
from tablekeeper.tags.deck import LONGEST_DECK_NAME, Deck, deck_names
from tablekeeper.tags.importing import import_table
from tablekeeper.web.bodies import Form, Upload
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.rendering import page
from tablekeeper.web.sessions import table_session
from tablekeeper.web.sessions.enrolment import EnrolmentSession
from tablekeeper.web.viewer import Viewing

router = APIRouter(prefix="/tags", include_in_schema=False)


Session = Annotated[EnrolmentSession, table_session(EnrolmentSession)]


@dataclass(frozen=True)
class ChosenDeck:
    deck: Deck
    edition: str

    def query(self, **changes: str) -> str:
        chosen = {"game": self.deck.game.name, "deck": self.deck.name, "edition": self.edition} | changes
        return urlencode({name: value for name, value in chosen.items() if value})


def _deck_of(app: TheApp, session: Session, game: str = "", deck: str = "", edition: str = "") -> ChosenDeck:
    name = game or next(iter(all_games()))
    return ChosenDeck(choose_deck(app.store, session.book, name, deck or DEFAULT_DECK, edition), edition)


Chosen = Annotated[ChosenDeck, Depends(_deck_of)]


class _UidForm(Form):
    uid: str


@router.get("")
def decks_page(chosen: Chosen, session: Session, app: TheApp, hosted: AtTable, viewer: Viewing) -> Response:
    deck = chosen.deck
    tags = deck.tags()
    return page(
        "tags/deck.html",
        viewer,
        deck.game,
        **_context(chosen, session),
        decks=list(dict.fromkeys([*deck_names(session.book, deck.game), deck.name])),
        longest_name=LONGEST_DECK_NAME,
        editions=editions_of(app.store, deck.game),
        can_test=hosted.devices.can_test_stickers,
        counts=Counter(tag.card for tag in tags),
        strays=[tag for tag in tags if tag.card not in deck.cards],
        ignored=session.book.ignored(),
        limit_bytes=tag_table.LIMIT_BYTES,
    )


@router.get("/card")
def card_dialog(card: str, chosen: Chosen, session: Session, viewer: Viewing) -> Response:
    deck = chosen.deck
    return page("tags/card.html", viewer, deck.game, **_context(chosen, session), card=deck.find_card(card))


@router.get("/export.csv")
def export(chosen: Chosen) -> Response:
    text = tag_table.format_table(chosen.deck.tags())
    # Without the byte order mark, Excel reads an owner's Japanese names in the system's legacy encoding.
    data = text.encode("utf-8" if text.isascii() else "utf-8-sig")
    headers = {"Content-Disposition": f'attachment; filename="{chosen.deck.game.name}.csv"'}
    return Response(data, media_type="text/csv", headers=headers)


@router.post("/import", max_body_size=tag_table.LIMIT_BYTES)
def import_tags(
    data: Upload,
    chosen: Chosen,
    viewer: Viewing,
    name: str = "tags.csv",
    replace: bool = False,
    several: bool = False,
) -> dict[str, str]:
    decoded = files.decode_text(data, name)
    news = [import_table(decoded.text, name, chosen.deck, replace=replace, several=several).text]
    news += [files.encoding_notice(name, decoded.encoding)] if decoded.encoding else []
    return {"news": " ".join(map(viewer.translator().say, news))}


@router.post("/forget")
def forget(form: _UidForm, chosen: Chosen, session: Session) -> dict[str, str]:
    session.book.change(forget=[form.uid])
    return {"go": f"/tags?{chosen.query()}"}


@router.post("/forget-deck")
def forget_deck(chosen: Chosen) -> dict[str, str]:
    chosen.deck.change(forget=[tag.uid for tag in chosen.deck.tags()])
    return {"go": f"/tags?{chosen.query(deck='')}"}


def _context(chosen: ChosenDeck, session: EnrolmentSession) -> dict[str, Any]:
    return {"deck": chosen.deck, "options": chosen.deck.options, "query": chosen.query, "session": session}
