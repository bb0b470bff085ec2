"""Pack the book for students: the same notebooks, with no solutions and no stored output."""

import argparse
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import jupytext
import nbformat

from geoclass.storage import atomic

ROOT = Path(__file__).parents[2]

# What the notebooks need in order to run, and the pages that they link to.
NEEDED = [
    ".python-version",
    "Makefile",
    "environment.yml",
    "pins.txt",
    "pyproject.toml",
    "geoclass/**/*.py",
    "geoclass/**/*.model",
    "book/*.md",
    "book/*.bib",
    "book/results/**/*.*",
]
MENTORS_ONLY = {"teaching.md", "meetings.md"}

README = """\
# Classifying 3D Objects with Geometry and Deep Learning

This is the student copy: the book's notebooks, without solutions. With Python 3.14, run
`make lab` here, and choose *Run All Cells* from JupyterLab's *Run* menu. For conda and Windows, see
[Installing](book/install.md).
"""


def without_solutions(script: Path) -> nbformat.NotebookNode:
    """Return a chapter as an unpaired notebook that lacks the cells tagged `solution`."""
    notebook = jupytext.read(script)
    notebook.cells = [c for c in notebook.cells if "solution" not in c.metadata.get("tags", [])]
    del notebook.metadata["jupytext"]
    return notebook


def pack(archive: Path) -> None:
    """Write a zip and not a folder, so that packing again cannot overwrite anyone's answers."""
    with atomic(archive) as partial, ZipFile(partial, "w", ZIP_DEFLATED) as packed:
        packed.writestr("geoclass-student/README.md", README)
        for script in sorted(ROOT.glob("notebooks/*.py")):
            text = nbformat.writes(without_solutions(script))
            packed.writestr(f"geoclass-student/notebooks/{script.stem}.ipynb", text)
        for path in sorted(path for pattern in NEEDED for path in ROOT.glob(pattern)):
            if path.name not in MENTORS_ONLY:
                packed.write(path, "geoclass-student" / path.relative_to(ROOT))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", type=Path, default=ROOT / "_build" / "student.zip")
    archive = parser.parse_args().archive
    pack(archive)
    print(f"Wrote {archive}")
