"""The table that the split searches read, and the small tools under them."""

import numpy as np
import pandas as pd
import pytest

from treecourse.data.encode import encode
from treecourse.trees.tabulate import Cases, Examples, blank_table, lines_of


@pytest.mark.parametrize("n_cases", [5, 48, 49, 300, 3000])
def test_the_table_sums_the_moments_of_each_value(n_cases):
    rng = np.random.default_rng(n_cases)
    x, y = rng.integers(0, 2500, 3000), rng.normal(size=(n_cases, 1))
    cases = Cases(
        rng.choice(3000, n_cases, replace=False).astype(np.uint32), rng.random(n_cases), y
    )
    data = encode({"x": x})
    examples = Examples(data.codes, data.gap_codes, 0)
    codes, n_rows, statistics = lines_of(examples, cases, 0, blank_table(examples, cases))
    expected = pd.DataFrame(cases.weights[:, None] * y ** np.arange(3)).groupby(x[cases.rows])
    assert data.values(0)[codes].tolist() == list(expected.groups)
    assert n_rows.tolist() == expected.size().tolist()
    assert statistics == pytest.approx(expected.sum().to_numpy())


@pytest.mark.parametrize("scale", [1, 0.5, 1e300])
@pytest.mark.parametrize("gaps", [0, 0.3, 1])
def test_codes_are_ranks_with_gaps_last(scale, gaps):
    rng = np.random.default_rng(0)
    x = np.where(rng.random(60) < gaps, np.nan, rng.integers(-20, 20, 60) * scale)
    data, (values, codes) = encode({"x": x}), np.unique(x, return_inverse=True)
    assert data.codes[0].tolist() == codes.tolist()
    assert data.values(0).tolist() == values[~np.isnan(values)].tolist()
