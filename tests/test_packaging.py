"""What is shipped, and what must never be."""

import os
import re
import subprocess
import sys
import tarfile
import tomllib
import zipfile

import nbformat
import pytest
import yaml

from helpers import COURSE, ROOT
from treecourse.staff import files, ipynb


def secrets():
    """Each solution, hidden test and rubric, with its spacing evened out."""
    for name in COURSE.assignments:
        for cell in ipynb.read(COURSE.master(name)).cells:
            for region in re.findall(r"BEGIN [A-Z =]+\n(.*?)[#=]{3} END", cell.source, re.DOTALL):
                yield from (" ".join(part.split()) for part in region.split("**Rubric.**"))


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", folder, ROOT], check=True
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "wheel")
    return folder


def test_no_solution_or_hidden_test_is_in_the_notebooks_or_the_wheel(dist):
    assert len(hidden := list(secrets())) > 40
    for path in files.under(ROOT / "notebooks") + files.under(dist / "wheel"):
        if path.suffix == ".ipynb":
            text = " ".join(cell.source for cell in ipynb.read(path).cells)
        else:
            text = path.read_text(encoding="utf-8", errors="replace")
        text = " ".join(text.split())
        assert [secret for secret in hidden if secret in text] == [], path
    with tarfile.open(next(dist.glob("*.tar.gz"))) as source:
        assert not [
            name for name in source.getnames() if re.search("/(solutions|tests|course)/", name)
        ]


def test_the_wheel_carries_its_own_datasets_notebooks_and_feedback_page(dist, tmp_path):
    code = (
        f"import sys; sys.path.insert(0, {str(dist / 'wheel')!r})\n"
        "import treecourse as tc, treecourse.cli, treecourse.shipped\n"
        "print(treecourse.shipped.DATASETS, tc.datasets.load('adult_test').shape)\n"
        "treecourse.cli.app(['start', '--no-lab'])"
    )
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert str(dist / "wheel") in said and "(16281, 15)" in said
    assert len(files.under(tmp_path / "work")) == len(files.under(ROOT / "notebooks"))
    assert (dist / "wheel/treecourse/staff/feedback.html").is_file()


def test_the_conda_environment_lists_the_same_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    # conda-forge lacks these, so they come with the package itself, through pip.
    from_pip = ("py-landlock", "pyseccomp", "sphinx-mathjax", "sphinx-revealjs")
    from_pip += ("python-calamine",)
    listed = [name for name in project["dependencies"] if not name.startswith(from_pip)]
    expected = {f"python{project['requires-python']}", "pip", *listed}
    assert {name.replace("matplotlib-base", "matplotlib") for name in conda} == expected
    assert pip == {"pip": ["--editable ."]}


def test_notebooks_are_valid_and_committed_without_outputs():
    for path in files.under(ROOT / "notebooks") + files.under(ROOT / "solutions"):
        nbformat.validate(notebook := nbformat.read(path, 4))
        assert not any(
            cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells
        )


def test_a_test_cell_loads_no_heavy_library():
    heavy = {"numpy", "pandas", "numba", "IPython"}
    code = f"import sys, treecourse.check; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_the_learners_also_pass_their_tests_as_plain_python(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    tests = ["tests/learners", "-k", "not large"]
    subprocess.run([sys.executable, "-m", "pytest", "-q", *tests], cwd=ROOT, check=True)


@pytest.mark.parametrize("writable", [True, False])
def test_the_compile_explains_itself_and_writes_nothing_into_the_install(dist, tmp_path, writable):
    code = (
        f"import sys; sys.path.insert(0, {str(dist / 'wheel')!r})\n"
        "from treecourse.data.encode import encode; print(encode([[2], [1]]).codes)"
    )
    if not writable:
        (tmp_path / "cache").touch()  # no folder can be made there, even by root
    before = set(dist.rglob("*"))
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    first, second = (
        subprocess.run(
            [sys.executable, "-Bc", code], env=environment, capture_output=True, text=True
        )
        for _ in range(2)
    )
    assert first.stdout == second.stdout == "[[1 0]]\n" and set(dist.rglob("*")) == before
    assert first.stderr.count("treecourse is compiling") == 1
    assert second.stderr == "" if writable else "set NUMBA_CACHE_DIR" in second.stderr
