"""`tablekeeper room`: teach the camera referee from a folder, and judge pictures."""

import json
import re
from pathlib import Path
from typing import Annotated

import cv2
import typer
from pydantic import ValidationError

from tablekeeper import vision
from tablekeeper.cli.console import printable, say, tell
from tablekeeper.cli.drawings import save_drawing
from tablekeeper.cli.progress import progress_bar
from tablekeeper.core.errors import InputError, at_line
from tablekeeper.core.validation import explain
from tablekeeper.core.words import Text
from tablekeeper.vision.batch import Case, read_batch
from tablekeeper.vision.lesson import unused_pictures
from tablekeeper.vision.words import describe

app = typer.Typer(
    name="room",
    no_args_is_help=True,
    help="Teach the camera referee a room, and judge pictures of it.\n\n"
    "Example: tablekeeper room teach pictures --out room.profile",
)
_USUAL = vision.Tolerances()


@app.callback()
def _one_thread() -> None:
    # The pictures are too small for more threads to help, and on a busy machine they hinder.
    cv2.setNumThreads(1)


@app.command()
def teach(
    folder: Annotated[
        Path, typer.Argument(help="A folder with room.json and pictures, or an older profile.")
    ],
    out: Annotated[Path, typer.Option(help="The profile to write.")],
) -> None:
    """Learn a room from a folder of pictures.

    Example: tablekeeper room teach pictures --out room.profile
    """
    profile = vision.load_profile(folder) if folder.is_file() else _teach_from(folder)
    vision.save_profile(profile, out)
    print(say(Text("Saved {path}, which knows: {pieces}.", path=out, pieces=profile.piece_names)))


def _teach_from(folder: Path) -> vision.Profile:
    lesson = vision.read_lesson(folder)
    for path in unused_pictures(folder, lesson):
        tell(Text("Skipped {path}: it is not a view of a piece in room.json. Check its name.", path=path))
    try:
        tell(Text("Learning the room…"))
        with progress_bar() as progress:
            task = progress.add_task("", total=len(lesson.files))
            return vision.teach(lesson, lambda: progress.advance(task), _tell_of_useless)
    except vision.BadPictureError as error:
        raise InputError(Text("{source}: {problem}", source=folder, problem=error.text)) from error


def _tell_of_useless(error: vision.BadPictureError) -> None:
    tell(Text("{problem} Until then the room is learnt without it.", problem=error.text))


@app.command()
def check(
    profile: Annotated[Path, typer.Argument(help="A profile from `room teach`.")],
    image: Annotated[Path | None, typer.Argument(help="The picture to judge.")] = None,
    expect: Annotated[
        str | None, typer.Option(help="The pieces that should be in the box, with commas. By default, all.")
    ] = None,
    batch: Annotated[Path | None, typer.Option(help='A file of {"image", "expect"} lines to judge.')] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each picture.")] = False,
    draw: Annotated[Path | None, typer.Option(help="Write the picture with the verdict drawn on it.")] = None,
    piece_mm: Annotated[float, typer.Option(help="How far a piece may be from its spot.")] = _USUAL.piece_mm,
    piece_deg: Annotated[float, typer.Option(help="How far a piece may be turned.")] = _USUAL.piece_deg,
    carpet_mm: Annotated[float, typer.Option(help="How far the carpet may be shifted.")] = _USUAL.carpet_mm,
    carpet_deg: Annotated[float, typer.Option(help="How far the carpet may be turned.")] = _USUAL.carpet_deg,
) -> None:
    """Judge a picture, or a batch of them. Exit 1 if anything is not as it should be.

    Example: tablekeeper room check room.profile now.jpg --expect piano,chair --draw verdict.png
    """
    if (image is None) == (batch is None) or (batch and (expect is not None or draw)):
        raise InputError(Text("Give either one picture, or --batch FILE without --expect and --draw."))
    if draw and draw.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(Text("Cannot draw to {path}. Give a name that ends in .png or .jpg.", path=draw))
    if draw and image and draw.resolve() == image.resolve():
        raise InputError(Text("Drawing to {path} would overwrite the picture. Give another name.", path=draw))
    try:
        limits = vision.Tolerances(
            piece_mm=piece_mm, piece_deg=piece_deg, carpet_mm=carpet_mm, carpet_deg=carpet_deg
        )
    except ValidationError as error:
        raise InputError(explain(error)) from error
    referee = vision.Referee(vision.load_profile(profile), limits)
    if batch:
        codes = [_check_case(referee, case, batch, as_json) for case in _cases(referee, batch)]
        raise typer.Exit(max(codes))
    if image:
        raise typer.Exit(_check_one(referee, image, expect, draw, as_json))


def _check_one(
    referee: vision.Referee, image: Path, expect: str | None, draw: Path | None, as_json: bool
) -> int:
    names = referee.profile.piece_names if expect is None else map(str.strip, re.split("[,、，]", expect))
    names = referee.known_names(filter(None, names))
    if not names:
        raise InputError(Text("Name at least one piece after --expect, or leave it out to expect them all."))
    picture = vision.read_picture(image)
    verdict = referee.judge(picture, names)
    if draw:
        save_drawing(draw, vision.draw(picture, verdict))
    return _report(str(image), verdict, as_json)


def _cases(referee: vision.Referee, batch: Path) -> list[Case]:
    cases = read_batch(batch)
    for case in cases:
        try:
            referee.known_names(case.expect)
        except InputError as error:
            raise at_line(batch, case.line, error.text) from error
    return cases


def _check_case(referee: vision.Referee, case: Case, batch: Path, as_json: bool) -> int:
    """One unreadable picture does not stop the others."""
    try:
        picture = vision.read_picture(case.path)
    except InputError as error:
        tell(at_line(batch, case.line, error.text).text)
        if as_json:
            print(json.dumps({"image": case.image, "error": say(error.text)}, ensure_ascii=False), flush=True)
        return error.exit_code
    return _report(case.image, referee.judge(picture, case.expect), as_json)


def _report(image: str, verdict: vision.Verdict, as_json: bool) -> int:
    if as_json:
        print(json.dumps({"image": image} | verdict.as_json(), ensure_ascii=False), flush=True)
    else:
        print(printable(image), *(say(line) for line in describe(verdict)), sep="\n  ", flush=True)
    return 0 if verdict.all_placed and (verdict.carpet is None or verdict.carpet.state == "ok") else 1
