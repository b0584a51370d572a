"""Gather what a student's answers rely on, from wherever in the notebook it was defined.

Cells run in any order while a student works, so they may have seen a test pass that fails from
top to bottom: the import is in a later cell, or the line above the function reads their own disk.
"""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
MAGIC = re.compile(r"^([ \t]*)(?:%time +(?=\w+ *=)|(?:\w+ *= *)?[%!].*|\?.*|[\w.]+\?+$)", re.M)
TOP_LEVEL = re.compile(r"\n(?=[^\s)\]}#])(?!else\b|elif\b|except\b|finally\b)")

# A stray backslash in a student's docstring is no news for whoever is grading.
warnings.filterwarnings("ignore", module="<unknown>")


class Statement(NamedTuple):
    tree: ast.stmt
    source: str


class Definitions:
    """For each name, its last finished `def`, or else what first binds it and fills it in."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._cells = {source: _statements(source) for source in sources}
        self._statements = [
            s for cell in self._cells.values() for s in cell if not _is_stub(s.tree)
        ]
        self._by_name: dict[str, list[Statement]] = {}
        for statement in self._statements:
            for name in _names_bound(statement.tree):
                if isinstance(statement.tree, ast.FunctionDef) or name not in self._by_name:
                    self._by_name[name] = [statement]
                elif isinstance(statement.tree, ast.Import | ast.ImportFrom):
                    self._by_name[name].append(statement)  # `scipy.stats`, then `scipy.special`
            for name in set(_names_changed(statement.tree)) & self._by_name.keys():
                if isinstance(self._by_name[name][0].tree, ast.Assign | ast.AnnAssign):
                    self._by_name[name].append(statement)

    def in_place_of(self, source: str) -> str:
        """The student's real functions, for any that an answer cell still has as stubs."""
        own = [s.tree for s in self._cells.get(source) or _statements(source)]
        written = {name for tree in own if not _is_stub(tree) for name in _names_bound(tree)}
        stubs = [name for tree in own if _is_stub(tree) for name in _names_bound(tree)]
        if own and not _is_stub(own[-1]):
            stubs = [name for name in stubs if name not in written]
        found = [self._by_name[name][0] for name in stubs if name in self._by_name]
        return "\n\n".join(s.source for s in found if not isinstance(s.tree, ast.ImportFrom))

    def last_version(self, function: str, answers: Collection[str]) -> str:
        """A function as it was last defined, with the helpers that are no answers themselves."""
        return "\n\n".join(
            s.source
            for s in self._needed([function])
            if isinstance(s.tree, ast.FunctionDef)
            and (s.tree.name == function or s.tree.name not in answers)
        )

    def prelude(self, functions: Iterable[str]) -> list[str]:
        """The statements that define these functions and all that they use, imports first."""
        needed = self._needed(functions)
        needed.sort(key=lambda s: not isinstance(s.tree, ast.Import | ast.ImportFrom))
        return [s.source for s in needed]

    def _needed(self, functions: Iterable[str]) -> list[Statement]:
        names, needed = [*functions, "*"], set()
        for name in names:
            for statement in self._by_name.get(name, []):
                # A later cell's `max = 3` did not trouble the student's tests, and must not now.
                if statement not in needed and not hasattr(builtins, name):
                    needed.add(statement)
                    names += _names_used(statement.source)
        return [s for s in self._statements if s in needed]


def parse(source: str) -> list[ast.stmt]:
    return [statement.tree for statement in _statements(source)]


def _statements(source: str) -> list[Statement]:
    """A cell's statements, less its magics and any that has a syntax error."""
    with suppress(*UNREADABLE):
        return _as_python(source)
    source = MAGIC.sub(lambda m: m[1] if m[0].endswith(" ") else f"{m[1]}pass", source)
    with suppress(*UNREADABLE):
        return _as_python(source)
    found = []
    for part in TOP_LEVEL.split(source):
        with suppress(*UNREADABLE):
            found += _as_python(part)
    return found


def _as_python(source: str) -> list[Statement]:
    lines = [line.encode() for line in re.split(r"\r\n?|\n", source)]  # as `ast` counts
    found = []
    for tree in ast.parse(source).body:
        first = min(node.lineno for node in [tree, *getattr(tree, "decorator_list", [])])
        own = lines[first - 1 : tree.end_lineno]
        own[-1] = own[-1][: tree.end_col_offset]
        own[0] = own[0][tree.col_offset :]
        found.append(Statement(tree, b"\n".join(own).decode()))
    return found


def _is_stub(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.FunctionDef):
        return False
    match [s for s in statement.body if not isinstance(s, ast.Expr)]:
        case [ast.Raise(exc=ast.Call(func=ast.Name(id="NotImplementedError")))]:
            return True
    return False


def _names_bound(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        yield statement.name
    elif isinstance(statement, ast.Import | ast.ImportFrom):
        yield from (alias.asname or alias.name.partition(".")[0] for alias in statement.names)
    elif isinstance(statement, ast.Assign | ast.AnnAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        for node in (node for target in targets for node in ast.walk(target)):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                yield node.id
    elif isinstance(statement, ast.Try | ast.If | ast.With):  # such as an import with a fallback
        for inner in statement.body:
            yield from _names_bound(inner)


def _names_changed(statement: ast.stmt) -> Iterator[str]:
    """As by `table[key] = 1`, `table.update(...)` or `total += 1`, alone or in a loop."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return
    for node in ast.walk(statement):
        match node:
            case (
                ast.Subscript(value=target, ctx=ast.Store())
                | ast.Attribute(value=target, ctx=ast.Store())
                | ast.AugAssign(target=target)
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=target)))
            ):
                while isinstance(target, ast.Subscript | ast.Attribute):
                    target = target.value
                if isinstance(target, ast.Name):
                    yield target.id


def _names_used(source: str) -> Iterator[str]:
    with suppress(*UNREADABLE):
        scopes = [symtable.symtable(source, "<unknown>", "exec")]
        for scope in scopes:
            scopes += scope.get_children()
            yield from (
                s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()
            )
