"""Turns pydantic's findings into one sentence that names the field and the fix."""

import reprlib
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from tablekeeper.core.words import Text


class BrokenRule(ValueError):
    """For a model's validators to raise, so that `explain` can translate their words."""

    def __init__(self, text: Text) -> None:
        super().__init__(str(text))
        self.text = text


def explain(error: ValidationError, within: str = "") -> Text:
    """The first problem."""
    return explain_problem(error.errors(include_url=False)[0], within)


def explain_problem(problem: Mapping[str, Any], within: str = "") -> Text:
    """Items of a list are counted from 1, as people count them."""
    path = [f"#{part + 1}" if isinstance(part, int) else part for part in problem["loc"]]
    field = ".".join(filter(None, [within, *path])).replace(".#", " #")[:120]
    limits = problem.get("ctx", {})
    match problem["type"]:
        case "missing":
            return Text('"{field}" is missing. Add it.', field=field)
        case "extra_forbidden":
            return Text('"{field}" is not a known name. Check its spelling, or remove it.', field=field)
        case "json_invalid":
            return Text("This holds a broken character, or is nested too deeply. Type it again.")
        case "value_error":
            rule = getattr(limits["error"], "text", None) or str(limits["error"])
            return Text('"{field}": {rule}', field=field, rule=rule) if field else Text("{rule}", rule=rule)
    # reprlib goes only so deep.
    given = (reprlib.repr if isinstance(problem["input"], list | dict) else repr)(problem["input"])
    return Text(
        '"{field}" cannot be {given}: {rule}',
        field=field,
        given=given if len(given) <= 40 else given[:39] + "…",
        rule=_rule(problem["type"], limits) or problem["msg"],
    )


def _rule(kind: str, limits: dict[str, object]) -> Text | None:
    rules = {
        "int": Text("give a whole number, without quotes."),
        "float": Text("give a number, without quotes."),
        "string_type": Text("give text, in quotes."),
        "bool": Text("give true or false, without quotes."),
        "list_type": Text("give a list, in square brackets."),
        "tuple_type": Text("give a list, in square brackets."),
        "literal_error": Text("give one of {choices}.", choices=limits.get("expected")),
        "greater_than_equal": Text("give {least} or more.", least=limits.get("ge")),
        "less_than_equal": Text("give {most} or less.", most=limits.get("le")),
        "too_short": Text("give at least {least}.", least=limits.get("min_length")),
        "too_long": Text("give at most {most}.", most=limits.get("max_length")),
        "string_too_short": Text("it must not be empty."),
        "string_too_long": Text("use at most {most} characters.", most=limits.get("max_length")),
    }
    return rules.get(kind) or rules.get(kind.partition("_")[0])
