"""Gives a piece of an issue's code the imports that it leaves out, where it is clear what they are."""

from __future__ import annotations

from functools import cached_property

from apiproof.issues.blocks import Block
from apiproof.packages.environments import environments_of
from apiproof.packages.scan import read_sources, source_files
from apiproof.project.project import Project
from apiproof.registry.reliance import readable
from apiproof.source.chains import OWN, PART, Chain, Outline, follow
from apiproof.source.code import NPM, PYPI, Code
from apiproof.source.outlines import outline_of
from apiproof.source.reference import INSTANCE

_USUAL_ALIASES = {
    (PYPI, "np"): Chain("numpy"),
    (PYPI, "pd"): Chain("pandas"),
    (PYPI, "pl"): Chain("polars"),
    (PYPI, "sa"): Chain("sqlalchemy"),
    (NPM, "z"): Chain("zod", ("z",)),
}
_MEMBERS_OF_A_LIST = {"append", "extend", "pop", "push", "length", "items", "keys", "values"}
_MOST_FILES = 5  # that are asked what a name stands for


def completed(blocks: list[Block], project: Project) -> list[Block]:
    """A name that a block does not define means what it does in the issue's other blocks, or else in the project."""
    outlines = [outline_of(block.code) for block in blocks]
    whole_blocks = []
    for block, outline in zip(blocks, outlines, strict=True):
        ecosystem = block.code.ecosystem
        siblings = [other for index, other in enumerate(outlines) if blocks[index].code.ecosystem == ecosystem]
        statements = []
        for name in _undefined_names(outline):
            chain = _meaning(name, ecosystem, siblings, project)
            if chain and chain.module == OWN:  # another block made it from a name that it does not import either
                chain = follow(_meaning(chain.steps[0], ecosystem, siblings, project), *chain.steps[1:])
            if chain and chain.module != OWN:
                statements.append(_binding(name, chain, ecosystem))
        whole_blocks.append(_with_prelude(block, "".join(statements)))
    return whole_blocks


def _undefined_names(outline: Outline) -> list[str]:
    """In `requests.append(one)`, it is no package."""
    chains = [use.chain for use in outline.uses if use.chain.module == OWN and use.chain.steps]
    data = {chain.steps[0] for chain in chains if len(chain.steps) == 2 and chain.steps[1] in _MEMBERS_OF_A_LIST}
    names = {chain.steps[0] for chain in chains} - data
    return sorted(name for name in names if not outline.defines(name))


def _meaning(name: str, ecosystem: str, siblings: list[Outline], project: Project) -> Chain | None:
    outlines = [outline for outline in siblings if outline.defines(name)]
    outlines = outlines or project.part(_ProjectImports).outlines_importing(name, ecosystem)
    if outlines:
        meanings = {outline.expand((name,)) for outline in outlines}
        return meanings.pop() if len(meanings) == 1 else None
    chain = _USUAL_ALIASES.get((ecosystem, name)) or Chain(name, () if ecosystem == PYPI else ("default",))
    for package, folder in environments_of(project).locate(chain.module, ecosystem, project.root):
        if chain.module in environments_of(project).at(ecosystem, folder).import_names(package):
            return chain
    return None


def _binding(name: str, chain: Chain, ecosystem: str) -> str:
    """Code that gives the name that meaning. A call in it has no arguments, and is not checked itself."""
    if PART in chain.steps or chain.module.startswith("."):
        return ""
    if len(chain.steps) > 1:
        start = f"_{name}_source"
        imported = _binding(start, chain.replace(steps=chain.steps[:1]), ecosystem)
        value = ".".join([start, *chain.steps[1:]]).replace(f".{INSTANCE}", INSTANCE)
        if ecosystem == PYPI:
            return f"{imported}{name} = {value}\n"
        is_class = chain.steps[-1] == INSTANCE and chain.steps[-2][0].isupper()
        return f"{imported}const {name} = {'new ' if is_class else ''}{value};\n"
    member = "".join(chain.steps)
    if member == INSTANCE:
        return ""
    if ecosystem == NPM:
        clause = {"": f"* as {name}", "default": name}.get(member, f"{{ {member} as {name} }}")
        return f"import {clause} from {chain.module!r};\n"
    if member:
        return f"from {chain.module} import {member} as {name}\n"
    return f"import {chain.module} as {name}\n"


def _with_prelude(block: Block, prelude: str) -> Block:
    shift = prelude.count("\n")
    code = Code(block.code.language, (prelude + block.code.text,))
    return Block(code, frozenset(line + shift for line in block.proposed_lines))


class _ProjectImports:
    def __init__(self, project: Project) -> None:
        self._project = project

    def outlines_importing(self, name: str, ecosystem: str) -> list[Outline]:
        paths = self._paths_by_name.get((ecosystem, name), [])[:_MOST_FILES]
        outlines = [outline_of(code) for _, code in readable(paths)]
        return [outline for outline in outlines if outline.defines(name)]

    @cached_property
    def _paths_by_name(self) -> dict[tuple[str, str], list[str]]:
        paths: dict[tuple[str, str], list[str]] = {}
        for path, code in read_sources(self._project, source_files(self._project, []), lambda file, error: None):
            for statement in code.imports():
                for name in statement.bound:
                    paths.setdefault((code.ecosystem, name), []).append(path)
        return paths
