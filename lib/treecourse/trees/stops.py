"""The stopping rules, which every tree learner takes under the same names."""

from typing import Any, NamedTuple

from treecourse.learner import in_range

UNLIMITED = 2**31 - 1


class Stops(NamedTuple):
    max_depth: int = UNLIMITED
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_impurity_decrease: float = 0.0
    max_p_value: float = 1.0
    max_leaf_nodes: int = UNLIMITED


_LEAST = Stops(0, 2, 1, 0.0, 0.0, 2)


def stops_of(learner: Any) -> Stops:
    """A learner's rules, checked. One that it lacks, or has set to None, stops nothing."""
    rules = []
    for (name, default), least in zip(Stops._field_defaults.items(), _LEAST, strict=True):
        given = getattr(learner, name, None)
        most = 1.0 if name == "max_p_value" else float("inf")
        rules.append(default if given is None else in_range(name, given, least, most))
    return Stops(*(min(rule, UNLIMITED) if isinstance(rule, int) else rule for rule in rules))
