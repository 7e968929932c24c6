"""Jupyter notebooks: their code, and what a NotebookEdit makes of them."""

from __future__ import annotations

import json

from apiproof.support.documents import at, string, strings, tables
from apiproof.support.errors import Undecided
from apiproof.support.files import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Notebook = dict[str, Any]
    Cell = dict[str, Any]

_LANGUAGE_BY_KERNEL = {"python": "python", "ipython": "python", "typescript": "typescript", "javascript": "jsx"}
# Under any other cell magic (%%bash, %%sql, %%writefile) the cell is not the notebook's own code.
_PYTHON_MAGICS = ("%%time", "%%timeit", "%%capture", "%%prun", "%%debug", "%%python", "%%python3")


def parse(text: str) -> Notebook:
    if not text.strip():
        return {}
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError):
        notebook = None
    if not isinstance(notebook, dict):
        raise Undecided("is not a valid notebook")
    return notebook


def language_of(notebook: Notebook) -> str | None:
    name = at(notebook, "metadata", "kernelspec", "language") or at(notebook, "metadata", "language_info", "name")
    kernel = (string(name) or "python").lower()
    return _LANGUAGE_BY_KERNEL.get(kernel.rstrip("23"))  # as in "python3"


def code_cells(notebook: Notebook) -> tuple[str, ...]:
    """A cell in another language is emptied, and keeps its number of lines."""
    sources = []
    for cell in tables(notebook.get("cells")):
        if cell.get("cell_type") != "code":
            continue
        source = plain("".join(strings(cell.get("source"))))
        if _is_in_another_language(source):
            source = "\n" * source.count("\n")
        sources.append(source)
    return tuple(sources)


def _is_in_another_language(source: str) -> bool:
    return source.lstrip().startswith("%%") and source.split(maxsplit=1)[0] not in _PYTHON_MAGICS


def after_edit(text: str, edit: dict[str, Any]) -> str:
    """The notebook after the edit, without its outputs."""
    notebook = parse(text)
    cells = [_without_outputs(cell) for cell in tables(notebook.get("cells"))]
    index = _index_of(edit.get("cell_id"), cells)
    mode = edit.get("edit_mode")
    new_cell = {"cell_type": edit.get("cell_type") or "code", "source": edit.get("new_source")}
    if mode == "insert":
        cells.insert(0 if index is None else index + 1, new_cell)
    elif mode == "delete":
        if index is not None:
            del cells[index]
    elif index is None:
        cells.append(new_cell)
    else:
        new_cell["cell_type"] = edit.get("cell_type") or cells[index]["cell_type"]
        cells[index] = new_cell
    return json.dumps({"metadata": notebook.get("metadata"), "cells": cells})


def _without_outputs(cell: Cell) -> Cell:
    return {key: cell.get(key) for key in ("id", "cell_type", "source")}


def _index_of(cell_id: object, cells: list[Cell]) -> int | None:
    """The client also calls a cell `cell-N`, counting from 0. A real id comes first."""
    if not cell_id:
        return None
    for index, cell in enumerate(cells):
        if cell["id"] == cell_id:
            return index
    for index in range(len(cells)):
        if cell_id == f"cell-{index}":
            return index
    return None
