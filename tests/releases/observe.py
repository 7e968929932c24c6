"""What a program can see of apiproof. The same code captures a release and examines this checkout."""

import json
import re
import shlex

# Programs branch on the values of these keys. Other texts are for people, and may be reworded.
KEYS_WITH_FIXED_WORDS = {
    "code",
    "ecosystem",
    "found_by",
    "group",
    "kind",
    "outcome",
    "permissionDecision",
    "result",
    "stage",
    "state",
    "status",
    "verdict",
    "waiver",
}
JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}
# Help does not list these flags' choices, but the complaint about a wrong one does.
UNLISTED_CHOICES = {"loop test": "--layer"}

DESCRIBE_API = """
import inspect, json
import apiproof

api = {}
for name in apiproof.__all__:
    member = getattr(apiproof, name)
    if inspect.isclass(member):
        api[name] = {"bases": [base.__name__ for base in member.__mro__ if base.__module__ == "builtins"]}
        continue
    parameters = []
    for parameter in inspect.signature(member).parameters.values():
        default = None if parameter.default is parameter.empty else repr(parameter.default)
        parameters.append({"name": parameter.name, "kind": parameter.kind.name, "default": default})
    api[name] = {"parameters": parameters}
print(json.dumps(api))
"""


def command(workspace, name):
    """The subcommands, flags and positional arguments that a command's help offers."""
    help_text = workspace.output(*name.split(), "--help")
    usage = help_text.partition("\n\n")[0].removeprefix(f"usage: apiproof {name}")
    subcommands = []
    if "COMMAND ..." in usage:
        subcommands = re.findall(r"^    ([a-z][\w-]*)", help_text, re.MULTILINE)
        usage = usage.replace("COMMAND ...", "")

    flags = {}
    positionals = []
    for part in re.findall(r"\[(?:[^\[\]]|\[[^\]]*\])*\]|--\S+ \S+|\S+", usage):
        required = not part.startswith("[")
        part = part.strip("[]")
        if part.startswith("-"):
            flags.update(_flags(part, required))
        else:
            positionals.append({"name": part.split()[0], "required": required, "repeats": part.endswith("...")})

    flag = UNLISTED_CHOICES.get(name)
    if flag in flags:
        complaint = workspace.run(*name.split(), flag, "0").stderr
        flags[flag]["choices"] = re.findall(r"\w+", complaint.partition("choose from")[2])
    return {"subcommands": subcommands, "flags": flags, "positionals": positionals}


def _flags(part, required):
    flags = {}
    for alternative in part.split(" | "):
        flag, _, value = alternative.partition(" ")
        choices = None
        if value.startswith("{"):
            choices = value.strip("{}").split(",")
        flags[flag] = {"required": required, "takes_value": bool(value), "choices": choices}
    return flags


def unread_config_keys(workspace, keys):
    """Those of the keys, all of which are set, that `doctor` complains about."""
    details = [row["detail"] for row in json.loads(workspace.run("doctor", "--json").stdout)]
    words = " ".join(details).split()
    return [key for key in keys if key in words]


def invocation(workspace, release, call):
    """Makes the call on the stored project, and returns its exit code and the shape of what it prints."""
    workspace.restore(release)
    workspace.add(call.get("files", {}))
    if "config" in call:
        workspace.configure(call["config"])
    if call.get("needs_packages"):
        workspace.install(release.stored["packages"])
    if call.get("needs_index"):
        workspace.reach_the_index()
    if call.get("committed"):
        workspace.git("add", "-A")
        workspace.git("commit", "-qm", "Finish FEAT-1")
    if "model_answers" in call:
        _stand_in_for_the_client(workspace, call["model_answers"])

    stdin = call.get("stdin", "").replace("@PROJECT_ROOT@", str(workspace.root))
    process = workspace.run(*shlex.split(call["command"]), stdin=stdin)
    observed = {"exit": process.returncode, "types": {}, "words": {}}
    if process.stdout.startswith(("{", "[")):
        _note_shape(json.loads(process.stdout), "$", observed)
    return observed, process.stdout + process.stderr


def _stand_in_for_the_client(workspace, answer):
    client = workspace.folder / "stand-in"
    result = json.dumps({"type": "result", "result": "", "structured_output": answer})
    client.write_text(f"#!/bin/sh\ncat >/dev/null\necho {shlex.quote(result)}\n")
    client.chmod(0o755)
    workspace.env["APIPROOF_CLAUDE"] = str(client)


def _note_shape(value, path, observed):
    _include(observed["types"], path, JSON_TYPES.get(type(value), "null"))
    if isinstance(value, dict):
        for key, member in value.items():
            _note_shape(member, f"{path}.{key}", observed)
    elif isinstance(value, list):
        for element in value:
            _note_shape(element, f"{path}[]", observed)
    elif isinstance(value, str) and path.rpartition(".")[2] in KEYS_WITH_FIXED_WORDS:
        _include(observed["words"], path, value)


def _include(table, path, word):
    """A path's entry is its alternatives, as in `null|string`."""
    words = {word}
    if path in table:
        words.update(table[path].split("|"))
    table[path] = "|".join(sorted(words))
