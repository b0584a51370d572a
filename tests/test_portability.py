"""The student's side uses nothing that Windows or macOS lacks, and starts well anywhere."""

import re
import subprocess

import pytest

from elsewhere.sitecustomize import MODULES, NAMES
from helpers import COURSE, ROOT, command, save
from treecourse.staff import files, ipynb
from treecourse.staff.master import Master
from treecourse.staff.simulate import simulate

WINDOWS = {"PYTHONPATH": str(ROOT / "tests/elsewhere"), "PYTHONWARNDEFAULTENCODING": "1"}
PIPED = {"PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}  # as there, "✓" cannot be written
GAIN = "work/assignments/04-gain/04-gain.ipynb"


def test_the_imitation_stops_the_graders_sandbox(tmp_path):
    code = "import treecourse.staff.sandbox.confine"
    assert "Windows has no" in command("python", "-c", code, cwd=tmp_path, env=WINDOWS, status=1)


def test_a_student_on_windows_starts_and_checks(tmp_path):
    (home := tmp_path / "Zoë Müller").mkdir()

    def treecourse(*words, status=0):
        return command("treecourse", *words, cwd=home, env=WINDOWS | PIPED, status=status)

    treecourse("start", "--no-lab")
    assert "\n0 of " in treecourse("check", GAIN, status=1)
    save(simulate(Master(COURSE, "04-gain")), home / GAIN)
    assert re.search(r"(\d+) of \1 tests pass", treecourse("check", GAIN))


def test_the_library_loads_and_works_on_windows(tmp_path):
    code = (
        "import treecourse as tc\n"
        "[getattr(tc, name) for name in tc.__all__]\n"
        "[getattr(tc.explore, name) for name in tc.explore.__all__]\n"
        "X, y = tc.datasets.load_xy('iris'); tc.datasets.credit('iris')\n"
        "X.to_csv('é.csv', index=False)\n"
        "tc.draw(tc.CARTClassifier().fit(tc.read_table('é.csv'), y)).save('tree.svg')\n"
        "tc.RandomForestClassifier(5, n_jobs=-1).fit(X, y); tc.explore.threshold()"
    )
    command("python", "-c", code, cwd=tmp_path, env=WINDOWS)
    assert "≤" in (tmp_path / "tree.svg").read_text(encoding="utf-8")


def test_only_the_sandbox_names_what_windows_lacks_without_asking_first():
    lacking = [rf"(?:import|from) {module}\b" for module in MODULES.split()]
    lacking += [rf"\b{module}\.{name}\b" for module in NAMES for name in NAMES[module].split()]
    lacking += [r"\"/(?:tmp|proc|dev|bin)\b", r"%-[dmHI]\b", r"(?m:^!)"]
    sources = {
        path.name: "\n".join(cell.source for cell in ipynb.read(path).cells)
        for path in ROOT.glob("notebooks/**/[0-9]*.ipynb")
    } | {
        str(path): path.read_text(encoding="utf-8")
        for path in ROOT.glob("lib/**/*.py")
        if "sandbox" not in path.parts
    }
    assert len(sources) > 100
    assert [
        (name, found)
        for name, text in sources.items()
        for found in re.findall("|".join(lacking), text)
        if 'hasattr({}, "{}")'.format(*found.partition(".")[::2]) not in text
    ] == []


def test_every_shipped_name_suits_windows_and_macos():
    paths = [path for top in ("lib", "datasets", "notebooks") for path in files.under(ROOT / top)]
    names = [path.relative_to(ROOT).as_posix() for path in paths]
    assert len({name.casefold() for name in names}) == len(names)
    reserved = r'[<>:"|?*\\]|[. ](/|$)|(^|/)(aux|con|nul|prn|com\d|lpt\d)([./]|$)'
    assert [name for name in names if re.search(reserved, name, re.I) or len(name) > 100] == []


def test_start_inside_a_students_copy_makes_no_second_one(tmp_path):
    command("treecourse", "start", "--no-lab", "my trees", cwd=tmp_path)
    before = files.under(tmp_path)
    assert "(0 new)" in command(
        "treecourse", "start", "--no-lab", cwd=tmp_path / "my trees/lessons"
    )
    assert files.under(tmp_path) == before


def test_start_says_what_to_do_where_it_cannot_write(tmp_path):
    (tmp_path / "work").touch()
    assert "treecourse start FOLDER" in command("treecourse", "start", cwd=tmp_path, status=1)


def test_start_on_a_hub_opens_no_second_server(tmp_path):
    said = command("treecourse", "start", cwd=tmp_path, env={"JUPYTERHUB_USER": "simulated"})
    assert "already running" in said and (tmp_path / GAIN).exists()


@pytest.mark.parametrize("moved", [False, True])
def test_make_builds_the_environment_again_only_if_its_folder_has_moved(tmp_path, moved):
    (folder := tmp_path / "Zoë's course").mkdir()
    (folder / "pyproject.toml").touch()
    files.write_whole(f"{tmp_path if moved else folder}\n".encode(), folder / ".venv/.course")
    plan = subprocess.check_output(["make", "-nf", ROOT / "Makefile"], cwd=folder, text=True)
    assert ("venv --clear" in plan) == ("pip install" in plan) == moved
