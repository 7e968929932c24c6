"""`apiproof issue …`"""

COMMANDS = {
    "check": "check issues' targets, calls, claims, blockers and citations",
    "targets": "list what an issue needs proven",
    "context": "print what is proven about an issue, for an agent",
    "show": "print an issue's text",
    "list": "list issues, the most urgent open one first",
    "history": "say whether the files that fixed an issue have changed since",
    "ready": "run the ready-issue skill headless",
    "go-no-go": "run the go-no-go skill headless",
}
