"""The generator's command, the pictures, the paper targets and the parts list."""

import re
import subprocess
from io import BytesIO
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from hardware import ROOT, targets
from hardware.__main__ import main
from hardware.check_wheels import SYSTEMS, overlooked
from hardware.parts import furniture
from hardware.parts.camera import Mount
from hardware.parts.pad import TRAY_DEPTH_MM, Pad
from hardware.parts.pictures import Sheet, sheets
from hardware.parts.render import View
from hardware.parts.sizes import Sizes
from hardware.parts.solids import box
from hardware.parts.stl import FACET
from tablekeeper.games.packen_wirs import cards
from tablekeeper.games.packen_wirs.edition import STAND_IN
from tablekeeper.games.packen_wirs.printing import room
from tablekeeper.games.packen_wirs.printing.cutouts import CARD_MM
from tests.support.programs import require_program

PAGES = ["hardware/README.md", "hardware/parts-list.md", "calibration/README.md"]
PAGES += ["docs/building.md", "docs/raspberry-pi.md", "docs/bring-up.md"]
PX_PER_MM = 4


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def ink(name):
    pdftoppm = require_program("pdftoppm", "sudo apt install poppler-utils")
    command = [pdftoppm, "-gray", "-r", str(25.4 * PX_PER_MM), ROOT / f"calibration/targets/{name}.pdf"]
    return (
        np.asarray(Image.open(BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))) < 220
    )


def depth_mm(path):
    return round(np.frombuffer(path.read_bytes(), FACET, offset=84)["corners"][:, :, 1].max())


def test_the_pictures_are_current():
    expected = {name: sheet.digest() for name, sheet in sheets(Sizes()).items()}
    saved = {}
    for path in (ROOT / "hardware/pictures").iterdir():
        with Image.open(path) as picture:
            saved[path.stem] = picture.info["digest"]
    assert saved == expected, "Run: python -m hardware"


def test_a_picture_shows_the_nearer_solid():
    near = box((0, 10), (0, 1), (0, 10))
    far = box((-5, 15), (5, 6), (-5, 15))
    view = View("Two plates", [(near, (255, 0, 0)), (far, (0, 0, 255))], 0, 0)
    picture = Image.open(BytesIO(Sheet([view], 1, (100, 100)).png()))
    assert [np.argmax(picture.getpixel(at)) for at in ((50, 50), (15, 50))] == [0, 2]


def test_the_generated_files_stay_small():
    folders = ["hardware/stl", "hardware/pictures", "hardware/diagrams", "calibration/targets"]
    assert sum(path.stat().st_size for folder in folders for path in (ROOT / folder).iterdir()) < 3_000_000


@pytest.mark.parametrize("name", targets.TARGETS)
def test_a_target_is_current_true_to_scale_and_inside_the_margins(name):
    saved = (ROOT / f"calibration/targets/{name}.pdf").read_bytes()
    assert saved == targets.pdf(name, Sizes()), "Run: python -m hardware"
    page = ink(name)
    margin = 7 * PX_PER_MM
    assert page.sum() == page[margin:-margin, margin:-margin].sum()
    assert page[round((297 / 2 + 134.2) * PX_PER_MM)].sum() / PX_PER_MM == pytest.approx(100, abs=0.5)


def test_the_sleeve_inserts_fit_the_sticker_guide():
    across_the_middle = ink("sleeve-inserts")[297 * PX_PER_MM // 2].astype(int)
    lines_mm = np.flatnonzero(np.diff(across_the_middle) == 1) / PX_PER_MM
    assert np.diff(lines_mm) == pytest.approx([17.5, 26, 17.5] * 3, abs=0.5)
    assert Sizes().insert_mm[0] == 17.5 + 26 + 17.5


def test_an_owner_makes_parts_in_other_sizes(tmp_path, capsys):
    main(["--set", "ring_outer_mm=８６", "--set", "ring_inner_mm = 71,5", "--out", str(tmp_path / "部品")])
    for name, growth_mm in (("pad-lid.stl", 20), ("camera-foot.stl", 0)):
        assert depth_mm(tmp_path / "部品" / name) - depth_mm(ROOT / "hardware/stl" / name) == growth_mm
    assert (tmp_path / "部品/sleeve-inserts.pdf").exists()
    assert "mast to 600 mm" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "hint"),
    [
        ("ring=86", "ring_outer_mm"),
        ("button_mm=big", "button_mm"),
        ("button_mm=nan", "button_mm"),
        ("button_mm=30", "16"),
        ("ring_inner_mm=72", "less than ring_outer_mm"),
        ("button_mm=16", "Cannot write"),
    ],
)
def test_what_cannot_be_made_is_refused(change, hint, tmp_path, capsys):
    (tmp_path / "a file").write_text("")
    with pytest.raises(SystemExit, match="2"):
        main(["--set", change, "--out", str(tmp_path / "a file")])
    assert hint in capsys.readouterr().err


def test_the_manual_states_the_sizes_and_names_every_file():
    page = read("hardware/README.md")
    stated = re.findall(r"^\| `(\w+_mm)` \| ([\d.]+) \|", page, re.MULTILINE)
    assert {name: float(value) for name, value in stated} == Sizes().model_dump()
    assert all(f"(stl/{path.name})" in page for path in (ROOT / "hardware/stl").iterdir())
    assert all(f"(targets/{name}.pdf)" in read("calibration/README.md") for name in targets.TARGETS)
    assert "{} mm and {} mm".format(*Mount(Sizes()).tube_lengths) in read("hardware/parts-list.md")


def test_each_steps_price_is_the_sum_of_its_parts():
    steps = [step for step in read("hardware/parts-list.md").split("\n## ") if "**together**" in step]
    assert len(steps) >= 4
    for step in steps:
        prices = re.findall(r"\| ([\d,]+) \| (\d+) \|", step)
        *parts, total = [(int(yen.replace(",", "")), int(dollars)) for yen, dollars in prices]
        assert tuple(map(sum, zip(*parts, strict=True))) == total, step.splitlines()[0]


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", read(page))
    assert links
    assert [link for link in links if not ((ROOT / page).parent / link).exists()] == []


def test_the_wheel_check_finds_what_only_a_pi_needs():
    needs = ['arm-only>=2; platform_machine == "aarch64"', 'new-only; python_version >= "3.13"']
    needs += ['colorama; sys_platform == "win32"', 'docs; extra == "docs"', 'here; os_name == "posix"']
    packages = [{"name": "program", "requires_dist": needs}, {"name": "Here"}]
    assert [overlooked(system, packages) for system in SYSTEMS] == [
        ["arm-only>=2"],
        ["arm-only>=2", "new-only"],
    ]


def quantity(part):
    return int(re.search(rf"^\| {part}[^|]*\| (\d+) \|", read("hardware/parts-list.md"), re.MULTILINE)[1])


def test_the_list_has_a_sticker_a_sleeve_or_a_capsule_for_all_that_the_kit_prints():
    printed_cards = len(cards.DECK) + len(STAND_IN.furniture)
    chips = 2 * len(STAND_IN.floors)
    assert f"{printed_cards + chips} for the stand-in" in read("hardware/parts-list.md")
    assert quantity("NTAG213 stickers") > 81 + printed_cards + chips
    assert (
        quantity(f"Opaque card sleeves, {Sizes().sleeve_width_mm:g} × {Sizes().sleeve_length_mm:g} mm") >= 81
    )
    assert quantity("Opaque sleeves for {} × {} mm cards".format(*CARD_MM)) >= printed_cards
    assert quantity("Coin capsules") >= chips
    assert Sizes().sticker_mm < min(CARD_MM)


def test_each_step_has_its_own_resistors_and_says_if_it_needs_a_pi():
    steps = {step.splitlines()[0]: step for step in read("hardware/parts-list.md").split("\n## ")}
    for name in ("2. Buttons and buzzer", "3. Lights", "The jig's controls"):
        assert "Resistor, 330 Ω" in steps[name]
        assert ("need the Pi's pins" in steps[name]) == (name != "3. Lights")


def test_the_jumpers_reach_from_the_farthest_button_to_the_pi():
    pad = Pad(Sizes())
    notch = (pad.antenna_x + 55, pad.y[1])
    inside_mm = max(abs(x - notch[0]) + abs(y - notch[1]) for x, y in pad.buttons.values()) + TRAY_DEPTH_MM
    length_cm = int(re.search(r"female at one end, (\d+) cm", read("hardware/parts-list.md"))[1])
    # The Pi stands a hand's width behind the pad, with its header on top.
    assert 10 * length_cm >= inside_mm + 150
    assert quantity("Jumper wires, female at one end") >= len(pad.buttons) + 3


def test_the_furniture_is_the_stand_ins_and_fits_its_spots_and_the_carpet():
    assert list(furniture.PIECES) == [piece for item in STAND_IN.furniture for piece in item.pieces]
    spot_mm = room.largest_piece_mm(STAND_IN)
    assert "{} × {} mm".format(*spot_mm) in read("docs/editions.md")
    footprints = {}
    for name, piece in furniture.PIECES.items():
        left, front, _, right, back, _ = piece().bounding_box()
        footprints[name] = np.array([right - left, back - front])
        assert all(footprints[name] <= np.minimum(spot_mm, room.CARPET_MM)), name
    for item in STAND_IN.furniture:
        assert all(all(footprints[upper] < footprints[lower]) for lower, upper in pairwise(item.pieces))


@pytest.mark.parametrize("sides_mm", [(300, 220), (150, 150), (160, 400)])
def test_the_camera_target_fits_the_owners_room_and_the_printed_one(sides_mm):
    assert targets.PRINTED_ROOM_MM == room.ROOM_MM
    target_mm = np.array(
        targets.camera_target_mm(Sizes(room_width_mm=sides_mm[0], room_depth_mm=sides_mm[1]))
    )
    room_mm = np.minimum(sorted(sides_mm), sorted(room.ROOM_MM))
    assert all(target_mm < room_mm) and all(target_mm > room_mm - 10)
