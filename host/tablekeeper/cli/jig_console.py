"""The jig in the terminal: prompts, the Enter key, and results."""

from tablekeeper.cli.console import printable, say, tell
from tablekeeper.cli.keyboard import Keyboard
from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.jig import words
from tablekeeper.jig.measurements import Measurement
from tablekeeper.jig.operator import Operator, Request
from tablekeeper.jig.results import Outcome, Run, TagResult


class ConsoleOperator:
    """Adds prompts and the Enter key to the jig's own button and lamps, if it has any."""

    def __init__(self, controls: Operator | None, prompts: bool, listens_for_enter: bool) -> None:
        self._controls = controls
        self._prompts = prompts
        self._keyboard = Keyboard() if listens_for_enter else None
        self._needs_a_press = False

    def ask(self, request: Request) -> None:
        self._needs_a_press = request.kind not in ("tag", "reference")
        if self._keyboard:
            self._keyboard.discard_typed()
        if self._controls:
            self._controls.ask(request)
        if self._prompts:
            tell(words.prompt(request))

    def pressed_start(self) -> bool:
        try:
            if self._keyboard and self._keyboard.next_line() is not None:
                return True
        except EOFError:
            self._keyboard = None
        if self._controls:
            return self._controls.pressed_start()
        if self._needs_a_press and self._keyboard is None:
            raise InputError(
                Text("This test waits for a key. Run it in a terminal, or wire the jig's start button.")
            )
        return False

    def show(self, outcome: Outcome | None) -> None:
        if self._controls:
            self._controls.show(outcome)


def print_result(text: Text) -> None:
    print(printable(say(text)), flush=True)


def tag_line(run: Run, result: TagResult) -> Text:
    is_reference = result is run.reference
    is_counted = bool(run.tags) and result is run.tags[-1]
    line = Text(
        "{place}  {outcome}  {tag}  read rate {rate}",
        place=Text("Reference") if is_reference else len(run.tags) + (not is_counted),
        outcome=words.OUTCOMES[result.outcome],
        tag=words.tag_name(result),
        rate=words.reading(result.measurement("read_rate")),
    )
    if result.reason is None or (is_reference and result.outcome == "fail"):
        return line
    return Text("{line}  {reason}", line=line, reason=words.REASONS[result.reason])


def print_measurements(measurements: tuple[Measurement, ...]) -> None:
    for measured in measurements:
        line = Text("{source}: {problem}", source=words.NAMES[measured.name], problem=words.reading(measured))
        if (limit := words.limit(measured)) and measured.outcome != "not measured":
            outcome = words.OUTCOMES[measured.outcome]
            line = Text("{line}  {outcome} ({limit})", line=line, outcome=outcome, limit=limit)
        print_result(line)


def print_conclusions(run: Run) -> None:
    print_measurements(run.pad)
    for seat in run.seats:
        print_result(Text("{source}: {problem}", source=words.seat_name(seat.seat), problem=seat.reader))
        print_measurements(seat.measurements)
    if run.replace:
        print_result(Text("Stickers to replace, by place in the run: {places}", places=run.replace))
    for conclusion in words.conclusions(run):
        print_result(conclusion)
