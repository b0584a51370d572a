"""Run Debian's Weka on a table. `python tests/weka.py` remakes oracles/simulated_weka.json.gz."""

import gzip
import json
import random
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

JAR = Path("/usr/share/java/weka.jar")
SETTINGS = {
    "": {},
    "-U": {"prune": False},
    "-S": {"subtree_raising": False},
    "-C 0.1 -M 5": {"confidence": 0.1, "min_samples_leaf": 5},
}
N_SIMULATED = 12


def simulated(seed):
    """A table with up to 19 classes, many gaps and many-valued columns.

    It draws only on `random()`, whose sequence Python keeps the same from version to version.
    """
    draw = random.Random(seed).random
    n, n_classes, gaps = (40, 200, 600)[seed % 3], (2, 3, 7, 19)[seed % 4], (0, 0.2, 0.6)[seed // 4]
    y, X = [int(draw() * n_classes) for _ in range(n)], {}
    for j, size in enumerate((2, 4, 15, n // 2, 8, 40, 1000)):
        typical, noise, missing = [draw() for _ in range(n_classes)], draw(), gaps * draw()
        codes = [int(size * (draw() if draw() < noise else typical[c] + draw() / 8)) for c in y]
        values = [f"v{code}" if j < 4 else code / 10 for code in codes]
        X[f"a{j}"] = [None if draw() < missing else value for value in values]
    return pd.DataFrame(X), pd.Series([f"c{c}" for c in y], name="y")


def run(learner, options, X, y):
    """What Weka prints after training on a table, with each column's values sorted as text."""
    table, lines = X.assign(**{y.name: y}), ["@relation table"]
    for name, column in table.items():
        levels = ",".join(f'"{level}"' for level in sorted(set(column.dropna())))
        numeric = pd.api.types.is_numeric_dtype(column)
        lines.append(f"@attribute {name} {'numeric' if numeric else '{' + levels + '}'}")
    lines += ["@data", table.to_csv(header=False, index=False, na_rep="?")]
    with tempfile.TemporaryDirectory() as folder:
        (arff := Path(folder, "table.arff")).write_text("\n".join(lines), encoding="utf-8")
        java = ["java", "-cp", JAR, f"weka.classifiers.{learner}", "-t", arff, "-no-cv"]
        return subprocess.check_output([*java, *options.split()], text=True)


def results(X, y):
    trees = {options: run("trees.J48", options, X, y) for options in SETTINGS}
    trees = {options: text.split("---\n\n")[1].split("\n\n")[0] for options, text in trees.items()}
    return {"j48": trees, "oner": run("rules.OneR", "", X, y).split("\n\n")[0].strip()}


if __name__ == "__main__":
    text = json.dumps([results(*simulated(seed)) for seed in range(N_SIMULATED)])
    path = Path(__file__).with_name("oracles") / "simulated_weka.json.gz"
    path.write_bytes(gzip.compress(text.encode(), mtime=0))
