"""The harness that tries every assignment on the model, blank, wrong and other right answers."""

import ast
import doctest
import inspect
import re
from functools import cache

import pytest

from helpers import COURSE, ROOT
from treecourse import reference
from treecourse.check import CheckFailed
from treecourse.check.draws import SECRET_VARIABLE
from treecourse.staff import cells
from treecourse.staff.master import Master
from treecourse.staff.rebuild import rebuild
from treecourse.staff.simulate import simulate

SECRETS = ["", "one course", "another course"]
each_assignment = pytest.mark.parametrize("name", COURSE.assignments)


@cache
def master(name):
    return Master(COURSE, name)


def exercises(name):
    answers = filter(cells.is_answer, master(name).solved.cells)
    return [cells.grade_id(cell) for cell in answers if cell.cell_type == "code"]


def known_answers(name):
    text = (ROOT / "tests" / "answers" / f"{name}.py").read_text(encoding="utf-8")
    pattern = r"^# %% (wrong|right) (\w+):? ?(.*)\n((?s:.*?))(?=^# %%|\Z)"
    return re.findall(pattern, text, re.MULTILINE)


def answers_that_are(kind):
    return [
        pytest.param(name, exercise, hint, source, id=f"{name}-{exercise}-{hint or i}")
        for name in COURSE.assignments
        for i, (its_kind, exercise, hint, source) in enumerate(known_answers(name))
        if its_kind == kind
    ]


def failures(name, answers={}, blank=(), namespace=None):  # noqa: B006
    """Run a submission's cells in this process, and return each failed test's message."""
    notebook = rebuild(simulate(master(name), answers, blank), master(name).blank)
    namespace, failed = {} if namespace is None else namespace, {}
    for cell in notebook.cells:
        if cell.cell_type == "code" and not cells.is_show_only(cell):
            try:
                exec(cell.source, namespace)
            except CheckFailed as error:
                failed[cells.grade_id(cell)] = str(error)
    return failed


@each_assignment
def test_the_model_answers_get_full_marks_whatever_the_secret(name, monkeypatch):
    for secret in range(25):
        monkeypatch.setenv(SECRET_VARIABLE, str(secret))
        assert failures(name) == {}


@each_assignment
def test_the_blank_gets_zero_and_is_told_why(name):
    failed = failures(name, blank=exercises(name))
    assert list(failed) == [cells.grade_id(c) for c in master(name).blank.cells if cells.is_test(c)]
    assert all("not written yet" in message for message in failed.values())


@each_assignment
def test_each_exercise_can_be_passed_with_all_the_others_blank(name):
    for exercise in exercises(name):
        failed = failures(name, blank=set(exercises(name)) - {exercise})
        assert not [test for test in failed if test.startswith(f"{exercise}-")]


@pytest.mark.parametrize(("name", "exercise", "hint", "source"), answers_that_are("wrong"))
def test_a_wrong_answer_loses_only_its_own_points(name, exercise, hint, source, monkeypatch):
    for secret in SECRETS:
        monkeypatch.setenv(SECRET_VARIABLE, secret)
        failed = failures(name, {exercise: source})
        assert {test.partition("-")[0] for test in failed} == {exercise}
        assert hint.lower() in " ".join(failed.values()).lower()


@pytest.mark.parametrize(("name", "exercise", "hint", "source"), answers_that_are("right"))
def test_a_right_answer_in_another_style_loses_nothing(name, exercise, hint, source, monkeypatch):
    for secret in SECRETS:
        monkeypatch.setenv(SECRET_VARIABLE, secret)
        assert failures(name, {exercise: source}) == {}


@each_assignment
def test_each_function_has_three_wrong_answers_and_another_right_one(name):
    kinds = [(kind, exercise) for kind, exercise, _, _ in known_answers(name)]
    for exercise in exercises(name):
        assert kinds.count(("wrong", exercise)) >= 3, exercise
        assert ("right", exercise) in kinds, exercise


@each_assignment
def test_every_test_has_examples_and_hidden_cases(name):
    for cell in filter(cells.is_test, master(name).solved.cells):
        assert "checks.example(" in cell.source
        assert "@checks.hidden" in cell.source


@each_assignment
def test_docstring_examples_are_true_and_stand_ins_take_the_same_arguments(name):
    namespace = {}
    failures(name, namespace=namespace)
    for exercise in exercises(name):
        function = namespace[exercise]
        [examples] = doctest.DocTestFinder().find(function, globs=dict(namespace))
        result = doctest.DocTestRunner().run(examples)
        assert result.attempted and not result.failed, exercise
        if stand_in := getattr(reference, exercise, None):
            assert [*inspect.signature(stand_in).parameters] == [
                *inspect.signature(function).parameters
            ]


@each_assignment
def test_the_stated_points_are_the_cells_points(name):
    notebook = master(name).solved
    stated, total = None, 0
    for cell in notebook.cells:
        if heading := re.match(r"## \d+\. .* \((\d+) points\)", cell.source):
            assert not stated
            stated = int(heading[1])
        if points := cell.metadata.get("nbgrader", {}).get("points"):
            stated, total = stated - points, total + points
    assert stated == 0
    assert f"worth {total} points" in notebook.cells[0].source


@each_assignment
def test_written_questions_have_rubrics_and_the_code_parses(name):
    written = list(filter(cells.is_written_answer, master(name).solved.cells))
    assert written and all("**Rubric.**" in cell.source for cell in written)
    for cell in master(name).release.cells:
        if cell.cell_type == "code":
            assert ast.parse(cell.source).body
