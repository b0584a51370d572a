"""Gather what a student's answers rely on, from wherever in the notebook it was defined.

Cells run in any order while a student works, so they may have seen a test pass that fails from
top to bottom: the import is in a later cell, or the line above the function reads their own disk.
"""

import ast
import builtins
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress

Statement = ast.stmt
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)

# A stray backslash in a student's docstring is no news for whoever is grading.
warnings.filterwarnings("ignore", category=SyntaxWarning, module="<unknown>")


class Definitions:
    """For each name, its last finished `def`, or else the first statement that binds it."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._statements = [s for source in sources for s in _parse(source) if not _is_stub(s)]
        self._by_name: dict[str, Statement] = {}
        for statement in self._statements:
            for name in _names_bound(statement):
                if isinstance(statement, ast.FunctionDef) or name not in self._by_name:
                    self._by_name[name] = statement

    def in_place_of(self, source: str) -> str:
        """The student's real functions, for any that an answer cell still has as stubs."""
        stubs = [name for s in _parse(source) if _is_stub(s) for name in _names_bound(s)]
        found = [self._by_name.get(name) for name in stubs]
        return "\n\n".join(ast.unparse(s) for s in found if isinstance(s, ast.FunctionDef))

    def prelude(self, functions: Iterable[str]) -> str:
        """Code that defines these functions and all that they use, and passes over any error."""
        names, needed = [*functions, "*"], set()
        for name in names:
            statement = self._by_name.get(name)
            # A later cell's `max = 3` did not trouble the student's tests, and must not now.
            if statement and statement not in needed and not hasattr(builtins, name):
                needed.add(statement)
                names += _names_used(statement)
        in_order = [s for s in self._statements if s in needed]
        in_order.sort(key=lambda s: not isinstance(s, ast.Import | ast.ImportFrom))
        return "\n".join(map(_guarded, in_order))


def _guarded(statement: Statement) -> str:
    guard = ast.parse("try: ...\nexcept BaseException: pass").body[0]
    assert isinstance(guard, ast.Try)
    guard.body = [statement]
    return ast.unparse(guard)


def _parse(source: str) -> list[Statement]:
    """A cell's statements, less its magics. Of a cell with a syntax error, only its imports."""
    with suppress(*UNREADABLE):
        statements = ast.parse(re.sub(r"(?m)^[%!].*", "", source)).body
        ast.unparse(ast.Module(statements, []))  # fails on absurd nesting, before anything else can
        return statements
    imports = re.findall(r"(?m)^(?:import|from) .*", source)
    return [] if imports == [source] else [s for line in imports for s in _parse(line)]


def _is_stub(statement: Statement) -> bool:
    if not isinstance(statement, ast.FunctionDef):
        return False
    code = [ast.unparse(s) for s in statement.body if not isinstance(s, ast.Expr)]
    return code == ["raise NotImplementedError()"]


def _names_bound(statement: Statement) -> Iterator[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        yield statement.name
    elif isinstance(statement, ast.Import | ast.ImportFrom):
        yield from (alias.asname or alias.name.partition(".")[0] for alias in statement.names)
    elif isinstance(statement, ast.Assign | ast.AnnAssign):
        yield from _names(statement, ast.Store)


def _names_used(statement: Statement) -> set[str]:
    arguments = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    return _names(statement, ast.Load) - _names(statement, ast.Store) - arguments


def _names(statement: Statement, use: type) -> set[str]:
    found = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {node.id for node in found if isinstance(node.ctx, use)}
