import json
import shutil

import pytest

from tablekeeper.vision import read_picture


@pytest.fixture
def check(tablekeeper, taught):
    return lambda *arguments: tablekeeper("room", "check", taught / "room.profile", *arguments)


def test_a_folder_is_taught_and_a_picture_judged(tablekeeper, taught, tmp_path):
    folder, profile = tmp_path / "写真", tmp_path / "部屋.profile"
    shutil.copytree(taught / "teach", folder, ignore=shutil.ignore_patterns("standing*", "lying*"))
    shutil.copy(folder / "empty.jpg", folder / "chair/spott.jpg")
    done = tablekeeper("room", "teach", folder, "--out", profile)
    assert (done.code, "spott.jpg" in done.err, "dresser, chair, chair-2" in done.out) == (0, True, True)
    judged = tablekeeper("room", "check", profile, folder / "chair/spot.jpg", "--expect", "chair")
    assert (judged.code, judged.out.split("\n  ")[1:]) == (0, ["carpet: in its place", "chair: placed\n"])


def test_a_missing_picture_is_named_and_nothing_is_written(tablekeeper, taught, tmp_path):
    shutil.copytree(taught / "teach", tmp_path / "teach", ignore=shutil.ignore_patterns("chair-2"))
    done = tablekeeper("room", "teach", tmp_path / "teach", "--out", tmp_path / "room.profile")
    assert (done.code, "chair-2/spot.jpg" in done.err) == (2, True)
    assert not (tmp_path / "room.profile").exists()


def test_a_phones_own_format_is_named_with_advice(tablekeeper, taught, tmp_path):
    shutil.copytree(taught / "teach", tmp_path / "teach", ignore=shutil.ignore_patterns("open.jpg"))
    (tmp_path / "teach/dresser/open.HEIC").write_bytes(b"\x00\x00\x00\x18ftypheic")
    done = tablekeeper("room", "teach", tmp_path / "teach", "--out", tmp_path / "room.profile")
    assert (done.code, "open.HEIC" in done.err, "Save it as JPEG" in done.err) == (2, True, True)


def test_something_wrong_is_exit_1_and_can_be_drawn(check, taught, tmp_path):
    picture = taught / "teach/dresser/open.jpg"
    done = check(picture, "--expect", "Dresser、 ｃｈａｉｒ", "--json", "--draw", tmp_path / "判定.png")
    verdict = json.loads(done.out)
    assert (done.code, verdict["image"], verdict["view"]) == (1, str(picture), "clear")
    assert (verdict["pieces"]["dresser"]["state"], verdict["pieces"]["chair"]) == (
        "open",
        {"state": "absent"},
    )
    assert (read_picture(tmp_path / "判定.png") != read_picture(picture)).any()


def test_a_batch_goes_on_past_an_unreadable_picture(check, taught, tmp_path):
    shutil.copytree(taught / "teach/chair", tmp_path / "椅子")
    names = ["椅子/lying-1.jpg", "gone.jpg", "椅子\\spot.jpg"]
    lines = [json.dumps({"image": name, "expect": ["chair"]}) for name in names]
    (tmp_path / "cases.jsonl").write_text("\r\n\r\n".join(lines), encoding="utf-8-sig")
    done = check("--batch", tmp_path / "cases.jsonl", "--json")
    first, second, third = map(json.loads, done.out.splitlines())
    assert [first["image"], second["image"], third["image"]] == names
    assert [each["pieces"]["chair"]["state"] for each in (first, third)] == ["toppled", "placed"]
    assert (done.code, "gone.jpg" in second["error"], "line 3" in done.err) == (2, True, True)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("{", "not a JSON object"),
        ("[]", "not a JSON object"),
        ('{"image": "a.jpg"}', '"expect" is missing'),
        ('{"image": "a.jpg", "expect": ["sofa"]}', "no piece 'sofa'"),
    ],
)
def test_a_malformed_batch_is_refused_before_any_verdict(check, tmp_path, line, reason):
    (tmp_path / "cases.jsonl").write_text('{"image": "a.jpg", "expect": []}\n' + line)
    done = check("--batch", tmp_path / "cases.jsonl", "--json")
    assert (done.code, done.out, "line 2" in done.err, reason in done.err) == (2, "", True, True)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([], "either one picture"),
        (["a.jpg", "--batch", "b.jsonl"], "either one picture"),
        (["a.jpg", "--draw", "out.pdf"], "ends in .png"),
        (["a.jpg", "--draw", "a.jpg"], "would overwrite"),
        (["a.jpg", "--piece-mm", "0"], "or more"),
        (["a.jpg", "--expect", " ,"], "Name at least one piece"),
    ],
)
def test_unusable_options_are_exit_2(check, arguments, reason):
    done = check(*arguments)
    assert (done.code, reason in done.err) == (2, True)
