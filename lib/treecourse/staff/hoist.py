"""Define before an answer's tests what the student defined only after them."""

import ast
import builtins
import symtable

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from treecourse.staff import cells

NOTICE = "# Copied up from a later cell, as the answer above needs it."


def hoist(notebook: list[NotebookNode], master: NotebookNode) -> list[NotebookNode]:
    """Cells run in any order while a student works, so they saw those tests pass."""
    stubs = {cell.source for cell in master.cells if cells.is_answer(cell)}
    unwritten = [cell.source in stubs for cell in notebook]
    definitions = [
        {} if skip else _definitions(cell) for cell, skip in zip(notebook, unwritten, strict=True)
    ]
    result: list[NotebookNode] = []
    known = set(dir(builtins))
    needed: set[str] = set()
    for i, cell in enumerate(notebook):
        if cells.is_test(cell):
            later = {name: code for found in definitions[i:] for name, code in found.items()}
            copied: list[str] = []
            while missing := sorted((needed - known) & later.keys()):
                known.update(missing)
                copied = [later[name] for name in missing] + copied
                needed.update(*(_globals_used(later[name]) for name in missing))
            if copied:
                result.append(new_code_cell("\n".join([NOTICE, *copied])))
            needed.clear()
        elif cells.is_answer(cell):
            needed |= set(cells.functions(cell)) | _globals_used(cell.source)
        known.update(definitions[i])
        result.append(cell)
    return result


def _definitions(cell: NotebookNode) -> dict[str, str]:
    """The source of each top-level function, class, import and assignment, by name."""
    if cell.cell_type != "code" or cells.is_test(cell) or cells.is_show_only(cell):
        return {}
    try:
        statements = ast.parse(_without_magics(cell.source)).body
        kinds = (
            ast.FunctionDef
            | ast.ClassDef
            | ast.Import
            | ast.ImportFrom
            | ast.Assign
            | ast.AnnAssign
        )
        return {
            symbol.get_name(): code
            for code in (ast.unparse(s) for s in statements if isinstance(s, kinds))
            for symbol in symtable.symtable(code, "cell", "exec").get_symbols()
            if symbol.is_assigned() or symbol.is_imported()
        }
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}


def _globals_used(source: str) -> set[str]:
    try:
        scopes = [symtable.symtable(_without_magics(source), "cell", "exec")]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    used = set()
    for scope in scopes:
        scopes += scope.get_children()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return used


def _without_magics(source: str) -> str:
    return "\n".join(line for line in source.splitlines() if not line.startswith(("%", "!")))
