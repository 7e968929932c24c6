"""Outlines code in either language."""

from __future__ import annotations

from apiproof.source.chains import Outline
from apiproof.source.code import PYTHON, Code


def outline_of(code: Code) -> Outline:
    """Of code that is nested too deeply, the start. Of Python that does not parse, nothing."""
    outline = Outline()
    try:
        if code.language == PYTHON:
            from apiproof.source.python import chains as python_chains

            python_chains.read(code.text, outline)
        else:
            from apiproof.source.javascript import chains as javascript_chains

            javascript_chains.read(code.text, code.language, outline)
    except RecursionError:
        pass
    return outline
