"""Interactive figures. Each works with no arguments, and returns an ipywidgets widget."""

from treecourse.explore.anything import playground
from treecourse.explore.class_mix import impurity
from treecourse.explore.codes import code_length
from treecourse.explore.cut import threshold
from treecourse.explore.cutting_back import alpha, reduced_error
from treecourse.explore.downhill import descent
from treecourse.explore.early import stopping
from treecourse.explore.groups import chaid
from treecourse.explore.many_values import gain_ratio
from treecourse.explore.node_by_node import growth
from treecourse.explore.one_row import gap, route
from treecourse.explore.own_tree import by_hand
from treecourse.explore.polynomial import degree
from treecourse.explore.rectangles import regions
from treecourse.explore.steps import sine
from treecourse.explore.straight_line import line

__all__ = [
    "alpha",
    "by_hand",
    "chaid",
    "code_length",
    "degree",
    "descent",
    "gain_ratio",
    "gap",
    "growth",
    "impurity",
    "line",
    "playground",
    "reduced_error",
    "regions",
    "route",
    "sine",
    "stopping",
    "threshold",
]
