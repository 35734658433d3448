"""Errors that a person reads. Each names its cause and its fix."""

from tablekeeper.core.words import Text


class TablekeeperError(Exception):
    exit_code = 1

    def __init__(self, text: Text) -> None:
        super().__init__(str(text))
        self.text = text


class InputError(TablekeeperError):
    """Input that cannot be used: a file, an option or a request."""

    exit_code = 2


class DeviceError(TablekeeperError):
    """A device is missing, miswired or not answering."""


class DeviceFault(DeviceError):
    """Keeps the cause and the fix apart, since a device's health shows them apart."""

    def __init__(self, cause: Text, fix: Text) -> None:
        super().__init__(Text("{cause} {fix}", cause=cause, fix=fix))
        self.cause = cause
        self.fix = fix


def at_line(source: object, line: int, problem: Text) -> InputError:
    return InputError(Text("{source}, line {line}: {problem}", source=source, line=line, problem=problem))
