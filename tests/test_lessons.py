"""Every lesson runs cleanly, and its prose says what its cells compute."""

import re
from functools import cache

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter, SlidesExporter

from helpers import COURSE, ROOT, cell_named
from treecourse.staff import cells

LESSONS = ROOT / "notebooks" / "lessons"
NAMES = sorted(path.stem for path in LESSONS.glob("*.ipynb"))

# These are defined in the notebook's kernel, after its last cell.
TOOLS = """
import math, re
import numpy as np, pandas as pd
import treecourse as tc
from treecourse import reference as ref

def H(*counts): return ref.entropy(np.repeat(range(len(counts)), counts))
def gains(X, y, *how): return tc.show_working(X, y, *how).gains.round(3)
def says(explorer, **values):
    for name, value in values.items(): explorer.controls[name].value = value
    return re.sub("<.*?>", "", explorer.readout.value)
def story(explorer):
    return [says(explorer, step=s) for s in range(1, explorer.controls["step"].max + 1)]
def cut(column):
    table = tc.datasets.load("penguins").dropna(subset=column)
    return tc.show_working(table[[column]], table["species"]).contest.best
"""

# A phrase of the prose, and what must be true for it to stand. A figure that a cell prints needs
# no entry: test_every_figure_in_the_prose_is_computed finds it.
CLAIMS = {
    "00-start": {
        "344 penguins": "len(penguins) == 344",
        "peaks at 206.5 mm": "cut('flipper_length_mm').branches[0] == '≤ 206.5'",
        "nearly every Gentoo is on the right": "cut('flipper_length_mm').counts.tolist() == [[149, 63, 1], [2, 5, 122]]",
        "from 44% to 79%": "round(100 * (penguins.species == np.where(penguins.flipper_length_mm > 206.5, 'Gentoo', 'Adelie')).mean()) == 79",
        "Two questions reach 95%": "round(tc.CARTClassifier(max_depth=2).fit(sizes, measured.species).score(sizes, measured.species), 2) == 0.95",
        "49 is above 43.35": "tc.CARTClassifier(max_depth=2).fit(sizes, measured.species).to_dict()['branches']['≤ 206.5']['branches']['> 43.35'] == 'Chinstrap'",
    },
    "03-entropy": {
        "Torgersen has only Adelies": "islands.loc['Torgersen'].tolist() == [52, 0, 0]",
        "About 3.5 bits": "round(math.log(32), 1) == 3.5",
        "touches the entropy at 25% and at 50%": "[s for e in [tc.explore.code_length()] for s in range(25, 98) if len(set(re.findall(r'\\d\\.\\d+', says(e, sunny=s)))) == 1] == [25, 50]",
        "a mean length of 1.5 bits": "1.5 < H(4, 2, 1, 1)",
        "Five can reach a little over 2.3": "H(1, 1, 1, 1) < 2.3 < H(1, 1, 1, 1, 1) < 2.35",
        "\\tfrac{21}{32}": "1 - (weather**2).sum() == 21 / 32",
    },
    "04-gain": {
        "weak days are 6 yes and 2 no": "pd.crosstab(days.wind, days.play).to_numpy().tolist() == [[3, 3], [2, 6]]",
        "0.8 bits": "ref.split_entropy(['aa', 'abababab']) == 0.8",
        "0.5 bits": "(H(2) + H(4, 4)) / 2 == 0.5",
        "Twelve different temperatures give eleven": "candidates == ref.candidate_thresholds(numeric.temperature) and len(candidates) == 11",
        "The best is 84": "tc.show_working(answers, numeric.play).winner == '≤ 84' and (numeric.temperature > 84).sum() == 1",
        "68, 69 and 70 are all": "set(numeric.play[numeric.temperature.between(68, 70)]) == {'yes'}",
        "5 and 8.5": "ref.candidate_thresholds([3, 7, 3, 10, 7]) == [5, 8.5]",
        "5, 5, 6.5 and 8.5": "np.convolve([3, 7, 3, 10, 7], [0.5, 0.5], 'valid').tolist() == [5, 5, 6.5, 8.5]",
        "The peak is at 206.5 mm": "cut('flipper_length_mm').branches[0] == '≤ 206.5'",
        "Bill length sets the Adelies apart": "(cut('bill_length_mm').counts.argmax(axis=0) == [0, 1, 1]).all()",
        "the two penguins that were not measured": "(~measured).sum() == 2",
        "Ask about the flipper": "gains(X, y).nlargest(2).index.tolist() == ['flipper_length_mm', 'island']",
        "It stays the same": "gains(np.log(X[['body_mass_g']]), y).equals(gains(X[['body_mass_g']], y))",
    },
    "05-id3": {
        "435 members": "votes.shape == (435, 16)",
        "a mere 0.048 bits": "tc.show_working(X, y).gains.round(3)['wind'] == 0.048",
        "`temperature` came last": "tc.show_working(X, y).gains.idxmin() == 'temperature'",
        "8 nodes, of which 5 are leaves": "(len(story(tc.explore.growth())), model.get_n_leaves(), model.get_depth()) == (8, 5, 2)",
        "whole rain branch before it starts on sunny": "['= rain' in s for s in story(tc.explore.growth())[2:]] == [True] * 3 + [False] * 3",
        "no fruit is both green and mushy": "any('green and feel = mushy, there are no rows' in s and s.endswith('no.') for s in story(tc.explore.growth(fruit[['colour', 'feel']], fruit.ripe)))",
        "The two green, soft fruits disagree": "any('green and feel = soft, no attribute is left for 2' in s for s in story(tc.explore.growth(fruit[['colour', 'feel']], fruit.ripe)))",
        "on freezing physicians' fees": "house.to_dict()['attribute'] == 'physician_fee_freeze'",
        "six evenings in eight": "((evenings.weather == 'wet') == (lamp == 'lit')).sum() == 6",
        "the weather wins with 0.189 bits": "tc.show_working(evenings, lamp).gains.round(3).tolist() == [0, 0, 0.189]",
        "ends with 6 leaves": "tc.ID3Classifier(min_gain=None).fit(evenings, lamp).get_n_leaves() == 6",
        "would do it with 4": "tc.ID3Classifier(min_gain=None).fit(switches, lamp).get_n_leaves() == 4",
        "that rule stops at the root": "tc.ID3Classifier().fit(switches, lamp).get_depth() == 0",
        "each is given the majority party": "set(memoriser.predict(tagged[1::2])) == {'democrat'}",
    },
}
# The assignments' prose and model answers, checked after the master has run.
PAYOFFS = {
    "03-entropy": {
        "entropies are 1 bit and 1.5 bits": "(H(50, 50), H(50, 25, 25)) == (1, 1.5)",
        "about 0.08 bits a day": "round(H(99, 1), 2) == 0.08",
    },
    "04-gain": {
        "the 342 measured penguins": "len(penguins) == 342",
        "finds the best question": "winner == 'flipper_length_mm ≤ 206.5'",
    },
    "05-id3": {
        "all 218 training members": "sum(classify(house, m) == m['party'] for m in train) == 218",
        "202 of the 217": "(right, len(test)) == (202, 217)",
        "the same tree as the library's": "house == library.to_dict()",
        "the same choice as the reference": "all('agrees' in s for s in story(tc.explore.growth(id3=id3)))",
    },
}


@cache
def executed(path, claims):
    notebook = nbformat.read(path, 4)
    proofs = "\n".join(f"print(bool({proof}))" for proof in claims)
    notebook.cells.append(nbformat.v4.new_code_cell(TOOLS + proofs, id="claims"))
    return NotebookClient(notebook, timeout=180, skip_cells_with_tag="none").execute()


def lesson(name):
    return executed(LESSONS / f"{name}.ipynb", tuple(CLAIMS[name].values()))


def prose(notebook):
    written = (
        c for c in notebook.cells if c.cell_type == "markdown" or "check.question" in c.source
    )
    return "\n".join(cell.source for cell in written)


def assert_claims_hold(notebook, claims):
    text = "\n".join(cell.source for cell in notebook.cells[:-1])
    assert [phrase for phrase in claims if phrase not in text] == []
    verdicts = cells.report(cell_named(notebook, "claims")).split()
    assert dict(zip(claims, verdicts, strict=True)) == dict.fromkeys(claims, "True")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_runs_without_a_warning_and_its_claims_hold(name):
    assert_claims_hold(lesson(name), CLAIMS[name])


@pytest.mark.parametrize("name", COURSE.assignments)
def test_an_assignments_payoff_runs_and_its_claims_hold(name):
    assert_claims_hold(executed(COURSE.master(name), tuple(PAYOFFS[name].values())), PAYOFFS[name])


@pytest.mark.parametrize("name", NAMES)
def test_every_figure_in_the_prose_is_computed(name):
    notebook = lesson(name)
    shown = [cells.report(c) for c in notebook.cells if "check.question" not in c.source]
    known = re.findall(r"\d+\.\d+", "\n".join([*shown, *CLAIMS[name]]))
    assert set(re.findall(r"(?<!C)(?<!BY )\b\d+\.\d+", prose(notebook))) - set(known) == set()


@pytest.mark.parametrize("name", NAMES[1:])
def test_a_full_lesson_has_its_parts(name):
    text = prose(nbformat.read(LESSONS / f"{name}.ipynb", 4))
    assert text.count("check.question(") >= 5
    for exporter in (HTMLExporter, SlidesExporter):  # a question's source has its answer
        page, _ = exporter().from_notebook_node(lesson(name))
        assert "Check yourself." in page and ">wrong<" not in page
    for part in (
        "you can:",
        "**Predict:**",
        "**Try",
        "**Explain:**",
        "## Summary",
        "## Further reading",
    ):
        assert part in text


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("notebooks/**/[0-9]*.ipynb")), ids=lambda path: path.name
)
def test_links_between_notebooks_lead_somewhere(path):
    targets = re.findall(r"\]\((.+?)\)", prose(nbformat.read(path, 4)))
    assert targets and all((path.parent / target).is_file() for target in targets)
