"""Reads installed Python packages, without importing them.

`modules` finds a module's files. `outline` lists what one file binds, and `dynamics` what it may bind in ways that no
statement shows. `lookup` follows a dotted name through those outlines, and `reader` turns the result into a verdict.
Wherever a rule cannot be sure, it says "unknown": calling a name missing when it is there is the worst mistake.
"""
