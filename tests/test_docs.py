"""The manual's commands are run, and its links and settings are checked."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from calibration.referee.cases import write_teaching_folder
from calibration.referee.rooms import Room
from tablekeeper.app.settings_file import save_section
from tablekeeper.cli.main import build_app
from tablekeeper.core.home import settings_path
from tablekeeper.devices.nfc.settings import ReaderSettings
from tests.support.programs import ROOT
from tests.support.server import application, server_process

PAGES = [
    ROOT / "README.md",
    *(p for name in ("docs", "calibration", "hardware") for p in (ROOT / name).rglob("*.md")),
]
pages = pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
COMMAND = r"(?:tablekeeper|scripts/run)(?: |$)"
# These would reach for real devices or drives, so only their options are checked.
NEEDS_HARDWARE = re.compile(r"rc522|acr122u|^firmware|/media/")
TOP = typer.main.get_command(build_app(None))
TOP.commands = {name: typer.main.get_command(build_app(name)).commands[name] for name in TOP.commands}


def fenced(page, language=r"\w*"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def set_off_commands(page):
    """Those in indented or fenced blocks, in order."""
    blocks = {line for block in fenced(page) for line in block.splitlines()}
    for line in page.read_text().splitlines():
        if (line.startswith("    ") or line in blocks) and (
            found := re.match(rf"\s*(?:\$ )?{COMMAND}(.*)", line)
        ):
            yield shlex.split(found[1], comments=True) or ["serve"]


def all_commands(command=TOP, words=()):
    yield words, command
    for name, below in getattr(command, "commands", {}).items():
        yield from all_commands(below, (*words, name))


@pages
def test_every_command_and_option_that_a_page_names_exists(page):
    inline = [shlex.split(words) for words in re.findall(rf"`{COMMAND}([a-z][^`]*)`", page.read_text())]
    for words in [*inline, *set_off_commands(page)]:
        command = TOP
        for word in words:
            if word.startswith("--"):
                assert word in {"--help", *(option for param in command.params for option in param.opts)}, (
                    words
                )
            elif hasattr(command, "commands"):
                command = command.commands[word]


def lay_out_examples(tablekeeper):
    Path("match.jsonl").write_text(fenced(ROOT / "docs" / "api.md", "jsonl")[0])
    Path("two.toml").write_text(fenced(ROOT / "docs" / "editions.md", "toml")[0])
    Path("old.jsonl").write_text(Path("match.jsonl").read_text().replace("Aki", "Dee"))
    Path("deck.csv").write_text("uid,card\n04:A8:1D:12:DE:5F:80,3121\n")
    save_section("reader", ReaderSettings, {"device": "bench"})
    for words in ("editions add two.toml", "matches import old.jsonl", "tags import deck.csv --game xactika"):
        assert tablekeeper(*words.split()).code == 0


def lay_out_a_room():
    write_teaching_folder(Room(5, ["piano", "chair"], size=(800, 600)), Path("pictures"))
    for optional in Path("pictures").glob("*/*ing-*.jpg"):
        optional.unlink()
    Path("now.jpg").symlink_to("pictures/piano/spot.jpg")
    Path("old.profile").symlink_to("room.profile")


@pytest.mark.parametrize(
    "page", [page for page in sorted(PAGES) if any(set_off_commands(page))], ids=lambda p: p.name
)
def test_the_commands_of_a_page_run_in_order(page, tablekeeper, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lay_out_examples(tablekeeper)
    if page.name == "rooms.md":
        lay_out_a_room()
    for words in set_off_commands(page):
        if NEEDS_HARDWARE.search(" ".join(words)) or "PROFILE" in words:
            continue
        if words[0] == "serve":
            with server_process(*words[1:]) as server:
                assert server.client.get("/").status_code == 200
            continue
        arguments, output = (words[:-2], words[-1]) if ">" in words else (words, "output")
        done = tablekeeper(*arguments)
        # The bench's deck has weak stickers for the jig to find, and the picture lacks its chair.
        assert done.code == int(words[0] == "jig" or "now.jpg" in words), (words, done.err)
        # As a reader is told to, this gives an exported edition a name of its own.
        Path(output).write_text(re.sub(r"^name = .*", 'name = "Mine"', done.out, flags=re.M))
        for block in fenced(page, "console"):
            typed, _, shown = block.partition("\n")
            assert shlex.split(typed)[2:] != words or done.out == shown


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pages
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_example_settings_start_a_server():
    settings_path().parent.mkdir()
    settings_path().write_text(fenced(ROOT / "docs" / "settings.md", "toml")[0])
    with application(bench=True) as server:
        assert "新しい対戦" in server.client.get("/", headers={"Host": "table.home"}).text


def test_every_help_has_an_example():
    assert [words for words, command in all_commands() if "Example" not in (command.help or "")] == []
