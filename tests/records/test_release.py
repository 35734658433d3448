"""All that release f322ddb stored still opens, and all that people could call is still there."""

import json
import shutil
import tomllib

import pytest
import typer

from tablekeeper.app.doctor.device_settings import read_device_settings
from tablekeeper.cli.main import build_app
from tablekeeper.jig.store import load_run, run_folders
from tests.records.formats.make import FOLDER, facts_of
from tests.support.history import opened_store
from tests.support.server import all_routes, application, client_of, wait_until

RELEASE = FOLDER / "1" / "release"
FACTS = json.loads((RELEASE / "facts.json").read_text("utf-8"))
INTERFACE = json.loads((RELEASE / "interface.json").read_text("utf-8"))
ENGLISH = {"Cookie": "language=en"}


@pytest.fixture
def folder(home):
    return shutil.copytree(RELEASE / "home", home)


@pytest.fixture(params=["folder", "backup"])
def stored(request, home, tablekeeper):
    if request.param == "folder":
        request.getfixturevalue("folder")
    else:
        assert tablekeeper("restore", RELEASE / "backup.zip").code == 0
    return home


def test_matches_tags_and_figures_are_the_same(stored):
    with opened_store() as store:
        assert facts_of(store) == FACTS["records"]


def test_every_setting_keeps_its_name_and_value(stored):
    written = tomllib.loads((RELEASE / "home" / "settings.toml").read_text("utf-8"))
    settings = read_device_settings()
    assert settings.problems == {}
    for section in ("reader", "panel", "lights", "camera", "jig"):
        read = getattr(settings, section).model_dump(mode="json")
        assert {key: read[key] for key in written[section]} == written[section]
    with application(bench=True) as server:
        assert 'lang="ja"' in server.client.get("/", headers={"Host": "table.home"}).text


def test_the_edition_opens(stored, tablekeeper):
    exported = tomllib.loads(tablekeeper("editions", "show", "Two-storey house").out)
    assert exported == tomllib.loads((RELEASE / "home/editions/two-storey-house.toml").read_text("utf-8"))


def test_the_room_judges_as_it_did(folder, tablekeeper):
    profile = folder / "rooms" / "居間.profile"
    done = tablekeeper("room", "check", profile, RELEASE / "now.jpg", "--expect", "piano,chair", "--json")
    verdict = json.loads(done.out)
    pieces = {name: piece["state"] for name, piece in verdict["pieces"].items()}
    assert {"view": verdict["view"], "carpet": verdict["carpet"]["state"], "pieces": pieces} == FACTS["room"]


def test_the_backup_holds_the_room(home, tablekeeper):
    tablekeeper("restore", RELEASE / "backup.zip")
    assert (home / "rooms/居間.profile").read_bytes() == (RELEASE / "home/rooms/居間.profile").read_bytes()


def test_the_jig_run_opens(folder):
    (run_folder,) = run_folders()
    written = json.loads((run_folder / "run.json").read_text("utf-8"))
    assert [(tag.uid, tag.outcome) for tag in load_run(run_folder).tags] == [
        (tag["uid"], tag["outcome"]) for tag in written["tags"]
    ]


def test_the_unfinished_match_goes_on_with_its_browsers_and_what_the_camera_saw(folder):
    browsers = FACTS["browsers"]
    match_id = FACTS["records"]["on_table"]
    player = FACTS["records"]["matches"][0]["players"][browsers["seat"]]
    with application(bench=True, lan=True) as server:
        phone = client_of(server.app, "192.0.2.7")
        phone.cookies.update(browsers["phone"] | {"language": "en"})
        assert f"You are {player}" in phone.get("/").text
        wait_until(lambda: "Seen toppled: dresser" in server.client.get("/", headers=ENGLISH).text)
        tablet = client_of(server.app, "192.0.2.8")
        tablet.cookies.update(browsers["tablet"])
        answer = tablet.post(f"/api/matches/{match_id}/events", json={"do": "deliver", "ok": False})
        assert answer.json()["seq"] == 3


@pytest.mark.parametrize(("words", "released"), INTERFACE["commands"].items(), ids=INTERFACE["commands"])
def test_every_command_keeps_its_flags(words, released):
    command = typer.main.get_command(build_app(next(iter(words.split()), None)))
    for word in words.split():
        command = command.commands[word]
    options = {name for param in command.params for name in (*param.opts, *param.secondary_opts)}
    assert set(released["options"]) <= options
    assert sum(param.param_type_name == "argument" for param in command.params) >= released["arguments"]


def test_every_route_and_page_is_still_served():
    with application() as server:
        paths = server.client.get("/openapi.json").json()["paths"]
        routes = set(all_routes(server.client))
    for route, statuses in INTERFACE["api"].items():
        method, path = route.split()
        assert set(statuses) <= set(paths[path][method.lower()]["responses"]), route
    assert {("GET", page) for page in INTERFACE["pages"]} <= routes
