"""What a test cell accepts, refuses and says."""

import logging
import math
import random
import sys
import warnings
from collections import Counter
from textwrap import dedent, indent

import numpy as np
import pandas as pd
import pytest

from treecourse import check
from treecourse.check import CheckFailed
from treecourse.check.codec import NotPlainData, decode, encode
from treecourse.check.compare import same
from treecourse.check.draws import SECRET_VARIABLE
from treecourse.check.seam import Student

HIDDEN = """
@checks.hidden
def _hidden(draw):
    for _ in range(max(3, 5)):
        x = draw.randint(700_000, 799_999)
        yield (x,), 2 * x, {"You squared it.": x * x}
"""


def verdict(function, declaration="checks.example(2, gives=4)" + HIDDEN, options="", **names):
    """The failure's message, or None for a pass."""
    cell = f'with check.group("double", "numbers", {options}) as checks:\n'
    try:
        exec(
            cell + indent(dedent(declaration), "    "),
            {"check": check, "double": function, **names},
        )
    except CheckFailed as error:
        assert error._render_traceback_() == str(error).splitlines()
        return str(error)


def test_a_pass_prints_one_line_and_nothing_on_stderr(capsys):
    def noisy(x):
        print("x is", x)
        print("oh", file=sys.stderr)
        warnings.warn("careful", stacklevel=1)
        logging.getLogger("student").error("logged")
        return np.float64(2 * x) + np.exp(np.log2(0))

    assert verdict(noisy) is None
    assert capsys.readouterr() == ("✓ Passed: double, numbers (1 example and 5 hidden cases)\n", "")


def test_a_failed_example_shows_call_result_expectation_prints_and_the_named_mistake():
    declaration = 'checks.example(3, gives=6, mistakes={"You squared it.": 9})'
    message = verdict(lambda x: print("debugging") or x * x, declaration)
    assert [line.split() for line in message.splitlines()[1:]] == [
        ["Call:", "double(3)"],
        ["Returned:", "9"],
        ["Expected:", "6"],
        ["Printed:", "debugging"],
        ["Hint:", "You", "squared", "it."],
    ]


def raises_with_its_input(x):
    if x > 2:
        raise type(f"Leak{x}", (KeyError,), {})(x)
    return 4


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda x: print(x) or x * x, "You squared it."),
        (lambda x: 4, "wrong for 5 of 5 hidden cases"),
        (raises_with_its_input, "raised KeyError"),
        (lambda x: 4 if x == 2 else type(f"Leak{x}", (), {})(), "plain data"),
    ],
)
def test_a_hidden_failure_tells_no_input_result_or_source(function, said, capsys):
    message = verdict(function)
    assert said in message
    assert not any(len(word) > 5 and any(map(str.isdigit, word)) for word in message.split())
    assert "draw" not in message
    assert capsys.readouterr() == ("", "")


class AlwaysEqual(float):
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    "result",
    [
        np.float64(0),
        False,
        -1,
        math.nan,
        math.inf,
        None,
        "4",
        [4],
        np.array([4, 4]),
        AlwaysEqual(),
        10**400,
        10**5000,
        4j,
    ],
    ids=lambda result: type(result).__name__,
)
def test_nothing_but_the_right_value_passes(result):
    message = verdict(lambda x: result)
    assert "double(2)" in message and "could not run" not in message


@pytest.mark.parametrize("error", [SystemExit, GeneratorExit, RecursionError, MemoryError])
def test_any_exception_fails_the_check(error):
    def function(x):
        raise error

    assert f"raised {error.__name__}" in verdict(function)


def test_rebinding_a_builtin_in_the_notebook_does_not_break_hidden_cases():
    assert verdict(lambda x: 2 * x, max=3, range=None) is None


@pytest.mark.parametrize(
    ("declaration", "options"),
    [
        ("pass", ""),
        ("checks.example(2, gives=4)", "needs=['no_such_function']"),
        ("checks.example(2, gives=4)\n@checks.hidden\ndef _(draw): return []", ""),
        ("@checks.hidden\ndef _(draw): yield {}['a secret value']", ""),
    ],
)
def test_a_broken_or_empty_test_never_passes(declaration, options):
    message = verdict(lambda x: 2 * x, declaration, options)
    assert "could not run" in message and "secret" not in message


def test_cases_outside_a_with_block_are_refused():
    with pytest.raises(CheckFailed, match="outside a `with` block"):
        check.group("double", "numbers").example(2, gives=4)


def test_hidden_cases_follow_the_secret(monkeypatch):
    def inputs(secret):
        monkeypatch.setenv(SECRET_VARIABLE, secret)
        seen = []
        verdict(lambda x: seen.append(x) or 2 * x, HIDDEN)
        return seen

    assert inputs("a") == inputs("a") != inputs("b") != inputs("")


def test_an_endless_loop_is_stopped_even_if_it_catches_exceptions():
    def spin():
        while True:
            try:
                sum(range(100))
            except Exception:
                continue

    assert Student({"spin": spin}, seconds=0.1).call("spin", ()).kind == "slow"


def test_the_students_own_names_come_back_after_a_stand_in():
    namespace = {}
    exec(
        "def entropy(labels): return 99\ndef f(): return entropy('ab'), majority('aab')", namespace
    )
    assert Student(namespace, needs=["entropy", "majority"]).call("f", ()).value == (1.0, "a")
    assert namespace["entropy"]([]) == 99 and "majority" not in namespace


def test_changing_an_argument_harms_no_later_case():
    declaration = "shared = [1]\nchecks.example(shared, gives=1)\nchecks.example(shared, gives=1)"
    assert verdict(lambda items: items.pop(), declaration) is None


def test_a_flood_of_printing_is_cut():
    assert len(verdict(lambda x: print("x" * 10_000_000))) < 3000


def random_value(rng, depth=0):
    simple = [None, True, rng.randint(-(10**20), 10**20), rng.random(), -math.inf, "é\n'", ""]
    if depth > 3 or rng.random() < 0.3:
        return rng.choice(simple)
    items = [random_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    keys = rng.sample([*simple, (1, "a"), "dict"], len(items))
    return rng.choice([items, tuple(items), dict(zip(keys, items, strict=True))])


def test_plain_data_crosses_the_codec_unchanged():
    rng = random.Random(0)
    for _ in range(300):
        value = random_value(rng)
        assert repr(decode(encode(value))) == repr(value)


def test_arrays_series_and_frames_cross_the_codec():
    for array in (
        np.arange(6).reshape(2, 3),
        np.array([np.nan, 1]),
        np.array(["a"]),
        np.empty((0, 2)),
    ):
        np.testing.assert_array_equal(decode(encode(array)), array, strict=True)
    frame = pd.DataFrame({"n": [1, 2], "x": [0.5, np.nan], "s": ["a", "b"]}, index=[7, 3])
    pd.testing.assert_frame_equal(decode(encode(frame)), frame)
    pd.testing.assert_series_equal(decode(encode(frame["x"])), frame["x"])
    assert decode(encode([np.int8(1), np.True_, np.str_("a"), Counter("aa")])) == [
        1,
        True,
        "a",
        {"a": 2},
    ]


def test_the_codec_refuses_objects_cycles_and_endless_iterators():
    cycle = []
    cycle.append(cycle)
    for value in (object(), len, cycle, iter(int, 1)):
        with pytest.raises(NotPlainData):
            encode(value)


def test_comparison_ignores_the_container_but_not_the_shape():
    assert same(np.array([1, 2]), [1.0, 2.0]) and same((1, 2), [1, 2]) and same(math.nan, math.nan)
    assert same(pd.Series({"a": 1}), {"a": 1}) and same(pd.Series([1, 2]), [1, 2])
    assert not any([same([1], 1), same([], [1]), same("ab", ["a", "b"]), same(True, 1)])
    assert not any([same({"a": 1, "b": 0}, {"a": 1}), same(1, math.nan), same(1e308, math.inf)])


def test_a_question_explains_every_option_and_keeps_its_text_as_text():
    html = check.question("<b>?", right={"x<y": "because"}, wrong={"z": "no & why"})._repr_html_()
    assert html.count("<details") == 2
    assert all(text in html for text in ("&lt;b&gt;?", "x&lt;y", "because", "no &amp; why"))
    with pytest.raises(ValueError, match="a reason for each"):
        check.question("?", right={"a": "yes"}, wrong={"b": ""})
