"""One module a command. Each defines `app`, and is named after its command."""

import ast
import pkgutil
from pathlib import Path


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def help_of(name: str) -> str | None:
    """Read from the source, since importing every command would take seconds on a Pi.

    A group gives its help to `typer.Typer`. A single command has it as the docstring of its function.
    """
    for node in ast.parse(Path(__file__).with_name(f"{name}.py").read_bytes()).body:
        match node:
            case ast.Assign(targets=[ast.Name("app")], value=ast.Call(keywords=[_, *_] as keywords)):
                return next(str(ast.literal_eval(given.value)) for given in keywords if given.arg == "help")
            case ast.FunctionDef(decorator_list=[ast.Call(func=ast.Attribute(attr="command"))]):
                return ast.get_docstring(node)
    return None
