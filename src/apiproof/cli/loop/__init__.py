"""`apiproof loop …`"""

COMMANDS = {
    "run": "run a loop",
    "resume": "go on with a run that crashed or met an error",
    "list": "list the loops, or their runs",
    "show": "print a loop as a Mermaid graph",
    "validate": "name what is wrong in a loop",
    "test": "run loops in a scratch copy, with scripted answers in place of the model",
}
