import json
import unicodedata

import numpy as np
import pytest

from tablekeeper.core.errors import InputError
from tablekeeper.vision import Lesson, encode_picture, make_layout, read_lesson
from tablekeeper.vision.lesson import unused_pictures

ROOM = {
    "width_mm": 300,
    "depth_mm": 200,
    "corners_px": [[100, 100], [400, 100], [400, 300], [100, 300]],
    "pieces": ["ピアノ"],
}


def write(folder, *names, encoding="utf-8"):
    (folder / "room.json").write_text(json.dumps(ROOM, ensure_ascii=False), encoding=encoding)
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(encode_picture(np.zeros((400, 500, 3), np.uint8), ".png"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_folder_is_read_however_it_was_saved(tmp_path, encoding):
    from_a_mac = unicodedata.normalize("NFD", "ピアノ")
    write(tmp_path, "Empty.PNG", f"{from_a_mac}/spot.png", "._empty.png", "IMG_1.jpg", encoding=encoding)
    lesson = read_lesson(tmp_path)
    assert sorted(lesson.files) == ["empty", "ピアノ/spot"]
    assert unused_pictures(tmp_path, lesson) == [tmp_path / "IMG_1.jpg"]


def test_two_files_for_one_view_are_refused(tmp_path):
    write(tmp_path, "empty.png", "empty.jpg")
    with pytest.raises(InputError, match="are the same view"):
        read_lesson(tmp_path)


def test_broken_json_is_refused_with_its_line(tmp_path):
    (tmp_path / "room.json").write_text('{\n"width_mm": 300\n"depth_mm": 200}')
    with pytest.raises(InputError, match=r"room\.json, line 3"):
        read_lesson(tmp_path)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"corners_px": ROOM["corners_px"][::-1]}, "clockwise"),
        ({"corners_px": ROOM["corners_px"][:3]}, "at least 4"),
        ({"width_mm": 30}, "50.* or more"),
        ({"width_mm": float("nan")}, "width_mm"),
        ({"width_mm": 200, "depth_mm": 300}, "do not fit the box's size"),
        ({"pieces": ["chair", "chair"]}, "there twice"),
        ({"pieces": ["../chair"]}, "cannot name a piece"),
        ({"pieces": []}, "at least 1"),
    ],
)
def test_an_impossible_layout_is_refused_with_the_cause(change, reason):
    with pytest.raises(InputError, match=reason):
        make_layout(ROOM | change)


def test_a_very_large_picture_is_kept_smaller_with_its_corners():
    lesson = Lesson(make_layout(ROOM)).with_picture("empty", np.zeros((3000, 4000, 3), np.uint8))
    assert lesson.picture("empty").shape == (1500, 2000, 3)
    assert lesson.layout.corners_px[2] == pytest.approx((200, 150), abs=0.5)
