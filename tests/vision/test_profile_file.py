import io
import json
import zipfile

import numpy as np
import pytest

from tablekeeper.core.errors import InputError
from tablekeeper.vision import Referee, load_profile, read_lesson


def rewritten(taught, path, members=None, **index):
    with zipfile.ZipFile(taught / "room.profile") as old, zipfile.ZipFile(path, "w") as new:
        changed = {"profile.json": json.dumps(json.loads(old.read("profile.json")) | index)} | (members or {})
        for name in old.namelist():
            new.writestr(name, changed.get(name) or old.read(name))
    return path


def test_a_profile_keeps_its_lesson_byte_for_byte(taught, profile):
    assert profile.lesson == read_lesson(taught / "teach")


def test_a_profile_from_another_release_is_learnt_again_from_its_pictures(taught, tmp_path, room):
    few = {
        name: f"pictures/{name}.jpg"
        for name in ("empty", "carpet", "dresser/spot", "chair/spot", "chair-2/spot")
    }
    path = rewritten(taught, tmp_path / "old", {"learnt/arrays": "another way"}, learner=0, pictures=few)
    assert Referee(load_profile(path)).judge(room.picture(room.spots), room.spots).all_placed


def test_a_later_format_asks_for_an_update(taught, tmp_path):
    with pytest.raises(InputError, match=r"format 2.*Update tablekeeper"):
        load_profile(rewritten(taught, tmp_path / "new", format=2))


@pytest.mark.parametrize("array", [np.array([{"any": "object"}]), np.zeros(3)], ids=["pickled", "misshapen"])
def test_wrong_arrays_are_never_read_and_the_pictures_are_learnt_again(taught, tmp_path, profile, array):
    wrong = io.BytesIO()
    np.save(wrong, array, allow_pickle=True)
    loaded = load_profile(rewritten(taught, tmp_path / "odd", {"learnt/arrays": wrong.getvalue()}))
    assert loaded.pieces["dresser"].foot == pytest.approx(profile.pieces["dresser"].foot)


def test_a_profile_is_learnt_again_only_when_the_weights_have_changed(taught, monkeypatch):
    lessons = []
    monkeypatch.setattr("tablekeeper.vision.profile_file.teach", lessons.append)
    load_profile(taught / "room.profile")
    assert lessons == []
    monkeypatch.setattr("tablekeeper.vision.networks.checksum", lambda: 1)
    load_profile(taught / "room.profile")
    assert len(lessons) == 1


@pytest.mark.parametrize("damage", ["cut short", "a changed byte", "a picture"])
def test_a_damaged_profile_is_refused(taught, tmp_path, damage):
    data = (taught / "room.profile").read_bytes()
    damaged = {
        "cut short": data[: len(data) // 2],
        "a changed byte": data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
        "a picture": (taught / "teach/empty.jpg").read_bytes(),
    }
    (tmp_path / "room").write_bytes(damaged[damage])
    with pytest.raises(InputError, match="not a room profile, or it is damaged"):
        load_profile(tmp_path / "room")
