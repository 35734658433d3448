"""A report as Markdown, with the pictures that it names."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence

from tablekeeper.core.cells import without_controls
from tablekeeper.core.words import Text, Translator
from tablekeeper.games.values import SheetRow
from tablekeeper.records.report import Account, Fall, Report
from tablekeeper.records.store import MatchStore
from tablekeeper.web.chart_picture import chart_png
from tablekeeper.web.score_chart import score_chart

# What Markdown would take for markup anywhere, and what it would at the start of a line.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$]|^[-+=]")


def chart_name(account: Account) -> str:
    return f"match-{account.summary.id}-chart.png"


def fall_name(account: Account, fall: Fall) -> str:
    return f"match-{account.summary.id}-fall-{fall.seq}.jpg"


def pictures_of(report: Report, store: MatchStore, *, with_camera: bool) -> dict[str, bytes]:
    """By file name."""
    pictures = {}
    for account in report.accounts:
        if account.sheet:
            pictures[chart_name(account)] = chart_png(score_chart(account.sheet), account.players)
        for fall in account.falls if with_camera else ():
            if jpeg := store.picture(account.summary.id, fall.seq):
                pictures[fall_name(account, fall)] = jpeg
    return pictures


def as_zip(markdown: str, pictures: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in {"report.md": markdown.encode(), **pictures}.items():
            archive.writestr(name, data)
    return packed.getvalue()


def as_markdown(report: Report, pictures: Mapping[str, bytes], translator: Translator) -> str:
    writer = _Writer(translator)
    blocks = [f"# {writer.say(report.title)}", writer.sentences(report.overview)]
    for account in report.accounts:
        if report.is_evening:
            blocks.append(f"## {writer.say(account.heading)}")
        blocks += writer.account(account, pictures)
    return "\n\n".join(filter(None, blocks)) + "\n"


class _Writer:
    def __init__(self, translator: Translator) -> None:
        self._translator = translator

    def say(self, text: Text) -> str:
        return _as_text(self._translator.say(text))

    def sentences(self, texts: Sequence[Text]) -> str:
        return _as_text(self._translator.paragraph(texts))

    def account(self, account: Account, pictures: Mapping[str, bytes]) -> Iterator[str]:
        yield " · ".join(map(self.say, account.facts))
        yield self.sentences(account.story)
        scores = account.summary.result["scores"]
        yield _table(
            [self.say(Text("Rank")), self.say(Text("Player")), self.say(Text("Total"))],
            [
                [str(rank), _as_text(account.players[seat]), str(scores[seat])]
                for rank, seat in account.ranking
            ],
        )
        if account.sheet:
            yield f"![{self.say(Text('Running totals'))}]({chart_name(account)})"
            yield _table(["", *map(_as_text, account.players)], [self._row(row) for row in account.sheet])
        for fall in account.falls:
            if (name := fall_name(account, fall)) in pictures:
                yield f"![{self.say(fall.caption)}]({name})"
                yield f"*{self.say(fall.caption)}*"
        for note in account.notes:
            yield "  \n".join(f"> {_as_text(line)}" for line in note.splitlines())

    def _row(self, row: SheetRow) -> list[str]:
        cells = [{True: "✓ ", False: "✕ ", None: ""}[row.ok] + self.say(row.label)]
        for seat, points in enumerate(row.points):
            detail = f" {self.say(row.details[seat])}" if seat in row.details else ""
            cells.append(f"{points}{detail}" if row.seats is None or seat in row.seats else "")
        return cells


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, ["---"] * len(headings), *rows))


def _as_text(words: str) -> str:
    """People's words stay words: no name can make a link, a tag, a list or another cell."""
    escaped = _MARKUP.sub(r"\\\g<0>", without_controls(words).strip())
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)
