"""The chapters' form, their student copies, and nbval's grip on them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import jupytext
import nbformat
import pytest
import yaml

ROOT = Path(__file__).parents[1]
CHAPTERS = sorted(ROOT.glob("notebooks/*.ipynb"))
every_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def cells(path):
    return nbformat.read(path, as_version=4).cells


def tags(cell):
    return set(cell.metadata.get("tags", []))


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def prose(path):
    return "\n\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")


def test_the_contents_list_every_notebook_in_order_with_the_experiments_last():
    parts = yaml.safe_load((ROOT / "_toc.yml").read_text())["parts"]
    numbered = [c["file"] for part in parts if part.get("numbered") for c in part["chapters"]]
    assert numbered == [f"notebooks/{path.stem}" for path in CHAPTERS]
    assert CHAPTERS[-1].stem == "99_experiments"
    assert [path.with_suffix(".py") for path in CHAPTERS] == sorted(ROOT.glob("notebooks/*.py"))


@every_chapter
def test_the_pair_is_in_step(path):
    def content(notebook):
        return [
            (cell.cell_type, cell.source, tags(cell), cell.metadata.get("jupyter"))
            for cell in notebook
        ]

    script = jupytext.read(path.with_suffix(".py")).cells
    assert content(script) == content(cells(path)), "run `make notebooks`"


@every_chapter
def test_jupyterlab_numbers_the_chapter_as_the_site_does(path):
    first = cells(path)[0]
    assert f"enumerator: {CHAPTERS.index(path) + 1}.%s" in first.source
    assert "remove-cell" in tags(first)


@every_chapter
def test_stored_output_is_small_clean_and_compared(path):
    assert path.stat().st_size < 1_000_000
    assert not re.search(r"/(home|Users|tmp|root|work)/\w+/", "".join(map(printed, code(path))))
    counts = [cell.execution_count for cell in code(path)]
    assert counts == list(range(1, len(counts) + 1)), "run `make notebooks`"
    for output in (output for cell in code(path) for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
    compared = [c for c in code(path) if c.outputs and "nbval-ignore-output" not in tags(c)]
    assert len(compared) > len([cell for cell in code(path) if cell.outputs]) / 2


def code(path):
    return [cell for cell in cells(path) if cell.cell_type == "code"]


@every_chapter
def test_every_figure_has_a_caption_and_alt_text(path):
    shown = [output.data for cell in code(path) for output in cell.outputs if "data" in output]
    assert not any("image/png" in data for data in shown), "use `show`, and `make notebooks`"
    html = "".join(data.get("text/html", "") for data in shown)
    captions = re.findall('book-caption"><i>([^<]*)', html)
    described = re.findall('(?:alt|aria-label)="([^"]*)"', html)
    assert 4 <= len(captions) <= len(described)
    assert all(len(text) > 20 and "$" not in text for text in captions + described)


@every_chapter
def test_the_chapter_has_its_parts_and_only_markup_that_jupyterlab_draws(path):
    text = prose(path)
    parts = ["**You need**", "**It takes**", "## What to take away", "## Exercises"]
    assert [
        part for part in [*parts, "## Further reading"] if part not in " ".join(text.split())
    ] == []
    assert "{cite" not in text
    own = set(re.findall(r":label: (\S+)", text))
    assert set(re.findall(r"\{(?:prf:)?ref\}`(?:[^`<]*<)?([^`>]+)>?`", text)) <= own


@every_chapter
def test_every_exercise_is_graded_and_has_a_hidden_solution(path):
    exercises = re.findall(r"\{exercise\} (\S+): .*\n:label: (\S+)", prose(path))
    grades = [grade for grade, _ in exercises]
    assert len(exercises) == prose(path).count("{exercise}") >= 5
    assert {"Easy", "Open-ended"} < set(grades) <= {"Easy", "Medium", "Hard", "Open-ended"}
    solved = []
    for cell in cells(path):
        if "{solution}" in cell.source:
            assert "solution" in tags(cell) and "{exercise}" not in cell.source
            solved += re.findall(r"\A`+\{solution\} (\S+)\n:class: dropdown\n", cell.source)
    assert solved == [label for _, label in exercises]


@every_chapter
def test_every_code_solution_passes_the_check_that_its_exercise_does_not(path):
    starters = [cell for cell in code(path) if "exercise" in tags(cell)]
    solutions = [cell for cell in code(path) if "solution" in tags(cell)]
    assert starters
    for starter, solution in zip(starters, solutions, strict=True):
        assert printed(starter).endswith("is not written yet.\n")
        assert re.fullmatch(r"\w+ passes all \d+ checks\.\n", printed(solution))
        cases = [re.search(r"^check\(\w+, (\w+)\)", c.source, re.M)[1] for c in (starter, solution)]
        assert cases[0] == cases[1]
        assert "hide-cell" in tags(solution) and "nbval-ignore-output" not in tags(solution)


@every_chapter
def test_what_the_site_folds_is_folded_in_jupyterlab(path):
    for cell in code(path):
        folded = cell.metadata.get("jupyter", {}).get("source_hidden", False)
        assert folded == bool(tags(cell) & {"hide-input", "hide-cell"}), cell.source
        assert not folded or cell.source.startswith("# "), "JupyterLab shows the first line"


def test_the_student_copy_has_every_exercise_and_no_solution(tmp_path):
    tool = ROOT / "book/_tools/student_copy.py"
    subprocess.run([sys.executable, tool, tmp_path / "student.zip"], check=True)
    ZipFile(tmp_path / "student.zip").extractall(tmp_path)
    folder = tmp_path / "geoclass-student"
    for path in CHAPTERS:
        copy = folder / "notebooks" / path.name
        assert prose(copy).count("{exercise}") == prose(path).count("{exercise}")
        assert not re.search(r"\{solution\}|_solution|# Solution", copy.read_text("utf-8"))
        assert not any(cell.outputs for cell in code(copy))
        for link in re.findall(r"\]\(([^):#]+\.(?:md|ipynb))", prose(copy)):
            assert (copy.parent / link).exists(), link
    assert not (folder / "book/meetings.md").exists()
    assert (folder / "book/results/modelnet10/thesis/pointnet.json").exists()
    assert (folder / "geoclass/experiments/modelnet10.model").exists()
    # No remaining cell may use a name that only a solution defined.
    undefined = ["ruff", "check", "--isolated", "--no-cache", "--select", "F821", folder]
    subprocess.run([sys.executable, "-m", *undefined], check=True)


@pytest.mark.parametrize("is_changed", [False, True])
def test_nbval_fails_on_a_changed_number(is_changed, tmp_path):
    notebook = nbformat.read(ROOT / "notebooks/08_alpha_shapes.ipynb", as_version=4)
    last = next(c for c in notebook.cells if c.cell_type == "code" and re.search(r"\d", printed(c)))
    notebook.cells = notebook.cells[: notebook.cells.index(last) + 1]
    if is_changed:
        stream = next(output for output in last.outputs if "text" in output)
        stream.text = re.sub(r"\d", lambda digit: str(9 - int(digit[0])), stream.text, count=1)
    nbformat.write(notebook, tmp_path / "chapter.ipynb")
    shutil.copy(ROOT / "conftest.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "chapter.ipynb"]
    quiet = os.environ | {"TQDM_DISABLE": "1"}
    run = subprocess.run(command, cwd=tmp_path, env=quiet, capture_output=True, text=True)
    assert (run.returncode, "Cell outputs differ" in run.stdout) == (is_changed, is_changed)
