"""The judges and the rival for accuracy_python.py. Each has a virtualenv of its own, and no code of apiproof's."""

import json
import os
import re
import sys
import tempfile
from importlib.metadata import packages_distributions
from pathlib import Path


def statements(paths):
    """Each file's (line, module) pairs. Files that tree-sitter cannot parse are left out."""
    import tree_sitter
    import tree_sitter_python

    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    answers = {}
    for path in paths:
        with open(path, "rb") as file:
            nodes = [parser.parse(file.read()).root_node]
        if not nodes[0].has_error:
            for node in nodes:
                nodes += node.named_children
            answers[path] = [(node.start_point[0] + 1, module) for node in nodes for module in _modules(node)]
    return answers


def _modules(node):
    if node.type == "import_statement":
        return [
            (name.child_by_field_name("name") or name).text.decode() for name in node.children_by_field_name("name")
        ]
    if node.type == "import_from_statement":
        return [node.child_by_field_name("module_name").text.decode()]
    if node.type == "future_import_statement":
        return ["__future__"]
    if node.type == "call" and node.children[0].text.rpartition(b".")[2] in (b"import_module", b"__import__"):
        first = [child for child in node.children[1].named_children if child.type != "comment"][:1]
        if first and first[0].type == "string" and len(first[0].children) == 3:
            return [part.text.decode() for part in first[0].children if part.type == "string_content"]
    return []


def third_party(question):
    """True or False by the interpreter. A name that it lacks is third-party unless the project has its namesake."""
    owners = packages_distributions()
    own_names = set()
    for _, folders, files in os.walk(question["root"]):
        own_names.update(folders, (file.partition(".")[0] for file in files if file.endswith((".py", ".pyi"))))

    def judge(name):
        if not name or name in sys.stdlib_module_names:
            return False
        if name in owners:
            return question["project"] not in [owner.lower().replace("_", "-") for owner in owners[name]]
        return None if name in own_names else True

    return {name: judge(name) for name in question["names"]}


def flagged(paths):
    """The names that little-loops' gate warns of when each file is written, with no records."""
    from little_loops.hooks.learning_tests_gate import gate
    from little_loops.hooks.types import LLHookEvent

    def hint(path):
        arguments = {"file_path": path, "content": Path(path).read_text("utf-8-sig", "replace")}
        return gate(LLHookEvent("claude-code", payload={"tool_name": "Write", "tool_input": arguments}, cwd=root))

    with tempfile.TemporaryDirectory() as root:
        os.chdir(root)
        os.mkdir(".ll")
        Path(".ll/ll-config.json").write_text('{"learning_tests": {"enabled": true}}')
        return {path: re.findall(r'"(\w+)"', hint(path).feedback or "") for path in paths}


QUESTIONS = {"statements": statements, "third-party": third_party, "flagged": flagged}
json.dump(QUESTIONS[sys.argv[1]](json.load(sys.stdin)), sys.stdout)
