"""`apiproof lessons …`"""

COMMANDS = {
    "list": "list lessons, with their stage and confidence",
    "candidates": "show what has happened that nothing was learned from yet",
    "extract": "add the events of this project's past conversations to the log",
    "note": "add an event to the log",
    "propose": "judge a proposal against the log, and keep it if it holds",
    "verify": "run lessons' checks",
    "outcome": "say how a lesson bore on this conversation's result",
    "review": "show what awaits a person, with its evidence and an assessment",
    "approve": "approve one revision of a lesson, or a distilled skill",
    "dismiss": "turn down a candidate or a distilled skill",
    "retire": "take a lesson or a skill out of use",
    "distill": "write lessons as a skill, into a holding folder",
    "export": "write approved lessons to a file for another project",
    "import": "take in exported lessons, as pending",
    "report": "count mistakes, violations, saves and rules by week, compare work, and name anomalies",
}
