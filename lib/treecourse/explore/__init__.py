"""Interactive figures. Each works with no arguments, and returns an ipywidgets widget."""

from treecourse.explore.class_mix import impurity
from treecourse.explore.codes import code_length
from treecourse.explore.cut import threshold
from treecourse.explore.node_by_node import growth

__all__ = ["code_length", "growth", "impurity", "threshold"]
