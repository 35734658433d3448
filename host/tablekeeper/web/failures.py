"""A request that came to nothing."""

from tablekeeper.app.access import Denied
from tablekeeper.core.errors import InputError, TablekeeperError
from tablekeeper.core.words import Text
from tablekeeper.records.database import StorageError
from tablekeeper.records.store import UnknownMatch, UnreadableMatch
from tablekeeper.table.table import Refused

_DENIAL_STATUSES = {"wrong_code": 403, "seat_taken": 409, "too_many_guesses": 429}


class Failure(Exception):
    def __init__(self, status: int, code: str, text: Text) -> None:
        super().__init__(code)
        self.status = status
        self.code = code
        self.text = text


def question(text: Text) -> Failure:
    """The page's script puts it to the person, and sends the form again with `sure` if they agree."""
    return Failure(409, "question", text)


def as_failure(error: Failure | Refused | TablekeeperError) -> Failure:
    match error:
        case Failure():
            return error
        case Refused():
            return Failure(409, error.code, error.text)
        case Denied():
            return Failure(_DENIAL_STATUSES[error.code], error.code, error.text)
        case UnknownMatch():
            return Failure(404, "unknown_match", error.text)
        case UnreadableMatch():
            return Failure(422, "unreadable", error.text)
        case InputError():
            return Failure(422, "malformed", error.text)
        case StorageError():
            return Failure(507, "not_saved", error.text)
    return Failure(503, "unavailable", error.text)
