"""Writes the STL files, pictures, wiring diagrams and paper targets.

Example: .venv/bin/python -m hardware --set ring_outer_mm=86 --set ring_inner_mm=72 --out my-parts
"""

import argparse
import shutil
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from hardware import ROOT, targets
from hardware.parts.camera import Mount
from hardware.parts.catalogue import printable_parts
from hardware.parts.pictures import sheets
from hardware.parts.sizes import Sizes
from hardware.parts.stl import stl_bytes
from hardware.wiring.circuits import circuits
from hardware.wiring.diagram import svg
from tablekeeper.core.validation import explain

Files = Iterator[tuple[Path, bytes]]

# Twice the width of an LED.
LEAST_RING_DIFFERENCE_MM = 10


def printables(sizes: Sizes, stl_folder: Path, pdf_folder: Path) -> Files:
    for name, solid in printable_parts(sizes).items():
        yield stl_folder / f"{name}.stl", stl_bytes(solid)
    for name in targets.TARGETS:
        yield pdf_folder / f"{name}.pdf", targets.pdf(name, sizes)


def project_files() -> Files:
    yield from printables(Sizes(), ROOT / "hardware/stl", ROOT / "calibration/targets")
    for name, sheet in sheets(Sizes()).items():
        yield ROOT / f"hardware/pictures/{name}.png", sheet.png()
    for name, wires in circuits().items():
        yield ROOT / f"hardware/diagrams/{name}.svg", svg(wires).encode()


def read_sizes(changes: list[str], parser: argparse.ArgumentParser) -> Sizes:
    pairs = (unicodedata.normalize("NFKC", change).partition("=") for change in changes)
    values = {name.strip(): value.strip().replace(",", ".") for name, _, value in pairs}
    if unknown := sorted(values.keys() - Sizes.model_fields.keys()):
        parser.error(f"There is no size {unknown[0]}. The sizes are: {', '.join(Sizes.model_fields)}.")
    try:
        sizes = Sizes.model_validate(values)
    except ValidationError as error:
        parser.error(str(explain(error)))
    if sizes.ring_outer_mm - sizes.ring_inner_mm < LEAST_RING_DIFFERENCE_MM:
        parser.error(f"ring_inner_mm must be at least {LEAST_RING_DIFFERENCE_MM} less than ring_outer_mm.")
    return sizes


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m hardware", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--set", action="append", default=[], metavar="NAME=MM", help="change a size")
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="write only parts and targets, here")
    options = parser.parse_args(arguments)
    sizes = read_sizes(options.set, parser)
    if options.set and not options.out:
        parser.error("Add --out FOLDER: the project's own files keep the default sizes.")
    if not options.out and not shutil.which("dot"):
        parser.error("The diagrams need Graphviz. Install it with: sudo apt install graphviz")
    try:
        for path, content in printables(sizes, options.out, options.out) if options.out else project_files():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            print(path)
    except OSError as error:
        parser.error(f"Cannot write {error.filename}: {error.strerror}. Choose another folder with --out.")
    print("Cut the camera's mast to {} mm, and its boom to {} mm.".format(*Mount(sizes).tube_lengths))


if __name__ == "__main__":
    main()
