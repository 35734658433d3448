"""A report to attach to a bug: the checks, the machine, the devices' settings and the reader's traffic.

It is built up from those parts alone, so it holds no match, name, token or password.
"""

import json
import platform
import re
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from tablekeeper.app.doctor.device_settings import MODELS, DeviceSettings
from tablekeeper.core import files
from tablekeeper.core.clock import Clock
from tablekeeper.core.errors import DeviceError, InputError, at_line
from tablekeeper.core.health import Health
from tablekeeper.core.outputs import OutputKind
from tablekeeper.core.validation import explain
from tablekeeper.core.words import Text, Translator
from tablekeeper.devices.nfc.recording import Recording, ReplayDiverged, replay_reader
from tablekeeper.devices.panel.gpio import MODEL_FILE

FORMAT = 1
LIMIT_BYTES = 10 * files.MEGABYTE
RECORDED_POLLS = 60
# A fault may not show a second time, so an earlier report is kept.
REPORT = OutputKind(lambda data: bool(re.match(rb'{\s+"format": \d+,\s+"machine"', data)), keeps_earlier=True)
_PACKAGES = (
    "tablekeeper",
    "spidev",
    "pyusb",
    "pyserial",
    "pyscard",
    "gpiozero",
    "lgpio",
    "mfrc522",
    "opencv-python-headless",
)
# An address may carry a password, and a home folder is named after a person.
_ADDRESS = re.compile(r"\w+://(?!micropython\.org/)[^\s\"\\]+")
_HOME_FOLDER = re.compile(r"(/home/|/Users/|/media/|\\\\Users\\\\)[^/\\\"\s]+")


class _Report(BaseModel):
    """What a replay needs of one."""

    format: Literal[1]
    traffic: Recording | None


@dataclass(frozen=True)
class Replayed:
    """What today's driver makes of the traffic. `difference` says how that is not what was recorded."""

    polls: list[list[str]]
    error: Text | None
    difference: Text | None


def checks_as_json(checks: Sequence[Health], translator: Translator) -> list[dict[str, object]]:
    return [
        {
            "name": check.device,
            "ok": check.ok,
            "detail": translator.say(check.detail),
            "fix": translator.say(check.fix) if check.fix else "",
            "simulated": check.simulated,
        }
        for check in checks
    ]


def format_report(
    checks: Sequence[Health], settings: DeviceSettings, traffic: dict[str, Any] | None
) -> bytes:
    sections = {name: getattr(settings, name) for name in MODELS if name not in settings.problems}
    if "camera" in sections and "://" in (settings.camera.device or ""):
        sections["camera"] = settings.camera.model_copy(update={"device": "(address)"})
    report = {
        "format": FORMAT,
        "machine": _machine(),
        "checks": checks_as_json(
            [_without_settings_quoted(check, settings) for check in checks], Translator("en")
        ),
        "settings": {name: section.model_dump(mode="json") for name, section in sections.items()},
    }
    readable = json.dumps(report, indent=2, ensure_ascii=False).removesuffix("\n}")
    # The traffic goes on one line at the end, so that a person can read the rest before sending it.
    text = f'{readable},\n  "traffic": {json.dumps(traffic, separators=(",", ":"))}\n}}\n'
    return _HOME_FOLDER.sub(r"\1USER", _ADDRESS.sub("(address)", text)).encode(errors="replace")


def _without_settings_quoted(check: Health, settings: DeviceSettings) -> Health:
    """A complaint about the settings quotes them, and they may hold host names or a password."""
    if check.detail not in settings.problems.values():
        return check
    sections = [f"[{section}]" for section in settings.problems]
    return replace(
        check, detail=Text("These sections of the settings cannot be read: {sections}.", sections=sections)
    )


def read_recording(path: Path) -> Recording:
    try:
        report = _Report.model_validate(json.loads(files.read_text(path, LIMIT_BYTES)))
    except json.JSONDecodeError as error:
        raise at_line(path, error.lineno, _not_a_report()) from error
    except ValidationError as error:
        problem = Text("{state} {remark}", state=explain(error), remark=_not_a_report())
        raise InputError(Text("{source}: {problem}", source=path, problem=problem)) from error
    except (ValueError, RecursionError) as error:
        raise at_line(path, 1, _not_a_report()) from error
    if report.traffic is None:
        raise InputError(
            Text("{path} holds no traffic. Set up a reader, stop the server, and save it again.", path=path)
        )
    return report.traffic


def replay(recording: Recording, clock: Clock) -> Replayed:
    polls: list[list[str]] = []
    error = None
    try:
        with closing(replay_reader(recording.model_dump(), clock)) as reader:
            # The poll that failed has no result, and must be replayed too.
            for _ in range(len(recording.polls) + (recording.error is not None)):
                polls.append(list(reader.poll().uids))
    except DeviceError as failure:
        error = failure.text
    except (ReplayDiverged, ValueError, IndexError) as diverged:
        return Replayed(polls, None, Text("The driver and the recording part ways: {where}", where=diverged))
    same = polls == recording.polls and (error is None) == (recording.error is None)
    return Replayed(polls, error, None if same else Text("The driver reads this traffic differently now."))


def _not_a_report() -> Text:
    return Text("This is not a whole report. Save one with: tablekeeper doctor --report FILE")


def _machine() -> dict[str, object]:
    found: dict[str, object] = {"system": platform.platform(), "python": platform.python_version()}
    with suppress(OSError):
        found["model"] = MODEL_FILE.read_text(errors="replace").strip("\x00\n")
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    return found
