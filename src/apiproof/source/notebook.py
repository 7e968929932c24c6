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

_KERNELS = {"python": "python", "ipython": "python", "typescript": "typescript", "javascript": "jsx"}
# Under any other cell magic (%%bash, %%sql, %%writefile) the cell is not the notebook's own code.
_PYTHON_MAGICS = ("time", "timeit", "capture", "prun", "debug", "python", "python3")


def parse(text: str) -> Notebook:
    try:
        notebook = json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError):
        notebook = None
    if not isinstance(notebook, dict):
        raise Undecided("is not a valid notebook")
    return notebook


def language_of(notebook: Notebook) -> str | None:
    name = at(notebook, "metadata", "kernelspec", "language") or at(notebook, "metadata", "language_info", "name")
    return _KERNELS.get((string(name) or "python").lower().rstrip("23"))


def code_cells(notebook: Notebook) -> tuple[str, ...]:
    sources = (
        plain("".join(strings(cell.get("source"))))
        for cell in tables(notebook.get("cells"))
        if cell.get("cell_type") == "code"
    )
    return tuple(source if _is_code(source) else "\n" * source.count("\n") for source in sources)


def _is_code(source: str) -> bool:
    first = (source.split(maxsplit=1) or [""])[0]
    return not first.startswith("%%") or first[2:] in _PYTHON_MAGICS


def edited(text: str, edit: dict[str, Any]) -> str:
    """The notebook after the edit, less its outputs."""
    notebook = parse(text)
    cells = [{key: cell.get(key) for key in ("id", "cell_type", "source")} for cell in tables(notebook.get("cells"))]
    place = _place(cells, edit)
    mode = edit.get("edit_mode") or "replace"
    new = {"cell_type": edit.get("cell_type") or "code", "source": edit.get("new_source")}
    if mode == "insert":
        cells.insert(0 if place is None else place + 1, new)
    elif place is None:
        cells += [] if mode == "delete" else [new]
    elif mode == "delete":
        del cells[place]
    else:
        cells[place] = {**new, "cell_type": edit.get("cell_type") or cells[place]["cell_type"]}
    return json.dumps({"metadata": notebook.get("metadata"), "cells": cells})


def _place(cells: list[dict[str, Any]], edit: dict[str, Any]) -> int | None:
    """The client also calls a cell `cell-N`, counting from 0."""
    wanted = edit.get("cell_id")
    for ids in ([cell["id"] for cell in cells], [f"cell-{number}" for number in range(len(cells))]):
        if wanted and wanted in ids:
            return ids.index(wanted)
    return None
