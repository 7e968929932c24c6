"""An update of apiproof must retire every answer that the old code cached."""

import re
from pathlib import Path

import grimp

from apiproof.support import home
from apiproof.support.cache import CODE_FOLDERS

PACKAGE = Path(home.PACKAGE)
IMPORTS_THAT_CHANGE_NO_ANSWER = [
    ("apiproof", "apiproof.api"),  # only for a user of the public API
    ("apiproof.lessons.events", "apiproof.proofs.secrets"),  # redacts an event as it is written
    ("apiproof.loops.template", "apiproof.claude.headless"),  # quotes values as a loop runs
]


def module_files():
    files = {}
    for path in PACKAGE.rglob("*.py"):
        dotted = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        files[dotted.removesuffix(".__init__")] = path
    return files


def test_every_folder_that_a_cached_answer_may_come_from_is_listed():
    files = module_files()
    callers = {module for module, path in files.items() if re.search(r"\b(cached|PerFile)\(", path.read_text())}
    assert "apiproof.registry.index" in callers
    graph = grimp.build_graph("apiproof", exclude_type_checking_imports=True, cache_dir=None)
    for importer, imported in IMPORTS_THAT_CHANGE_NO_ANSWER:
        graph.remove_import(importer=importer, imported=imported)
    modules = set(callers)
    for caller in callers:
        modules |= graph.find_upstream_modules(caller)
    modules.discard("apiproof")  # the cache watches its `__init__.py`

    folders = {str(files[module].parent.relative_to(PACKAGE)) for module in modules}

    assert folders - set(CODE_FOLDERS) == set()


def test_every_listed_folder_exists():
    assert [folder for folder in CODE_FOLDERS if not (PACKAGE / folder).is_dir()] == []
