"""The profile file: a ZIP of the lesson's pictures, and of what was learnt from them."""

import io
import json
import zipfile
from pathlib import Path

from tablekeeper.core.archives import Archive, entry, open_archive
from tablekeeper.core.errors import InputError
from tablekeeper.core.files import MEGABYTE
from tablekeeper.core.outputs import OutputKind, write_output
from tablekeeper.core.words import Text
from tablekeeper.vision import learnt
from tablekeeper.vision.lesson import LIMIT_LESSON_BYTES, Layout, Lesson, is_picture_name
from tablekeeper.vision.profile import Profile
from tablekeeper.vision.teaching import teach

FORMAT = 1
_LIMIT_LEARNT_BYTES = 20 * MEGABYTE
LIMIT_BYTES = LIMIT_LESSON_BYTES + 50 * MEGABYTE
_LEARNT = "learnt/arrays"
_DAMAGE = (EOFError, LookupError, ValueError, TypeError, RuntimeError)
# A ZIP archive names its first member after a header of 30 bytes.
_PROFILE = OutputKind(lambda data: data.startswith(b"profile.json", 30), keeps_earlier=True, private=True)


def save_profile(profile: Profile, path: Path) -> None:
    """Writes the whole file, or leaves what was there."""
    pictures = {name: f"pictures/{name}.jpg" for name in profile.lesson.files}
    arrays = learnt.pack(profile)
    index = {"format": FORMAT, "room": profile.lesson.layout.model_dump(), "pictures": pictures}
    index["learner"] = learnt.seal_of(profile.lesson, arrays)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(entry("profile.json"), json.dumps(index, ensure_ascii=False, indent=1))
        for name, member in pictures.items():
            archive.writestr(entry(member), profile.lesson.files[name], zipfile.ZIP_STORED)
        archive.writestr(entry(_LEARNT), arrays)
    write_output(path, buffer.getvalue(), _PROFILE)


def load_profile(path: Path) -> Profile:
    """Raises InputError if the file is no profile. One from another release is learnt again, in memory."""
    try:
        with open_archive(path, LIMIT_BYTES) as archive:
            lesson, learner = _read_lesson(archive, path)
            # The first release's `learner` is a number.
            arrays = archive.read(_LEARNT, _LIMIT_LEARNT_BYTES) if isinstance(learner, str) else b""
            if learner == learnt.seal_of(lesson, arrays):
                return learnt.unpack(lesson, arrays)
    except _DAMAGE as error:
        text = Text(
            "{path} is not a room profile, or it is damaged. Make one with: tablekeeper room teach", path=path
        )
        raise InputError(text) from error
    return teach(lesson)


def _read_lesson(archive: Archive, path: Path) -> tuple[Lesson, object]:
    index = json.loads(archive.read("profile.json", MEGABYTE))
    if index["format"] != FORMAT:
        text = Text(
            "{path} has profile format {found}, and this release reads format {known}. Update tablekeeper.",
            path=path,
            found=int(index["format"]),
            known=FORMAT,
        )
        raise InputError(text)
    layout = Layout.model_validate(index["room"])
    members = dict(index["pictures"]).items()
    lesson = Lesson(
        layout, {name: archive.read(member) for name, member in members if is_picture_name(name, layout)}
    )
    if lesson.missing():
        raise ValueError("pictures are missing")
    return lesson, index.get("learner")
