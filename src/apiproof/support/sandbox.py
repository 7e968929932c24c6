"""Claude Code's sandbox. In it the agent's shell cannot write to apiproof's home, and reaches only allowed hosts.

Hooks run outside it.
"""

from __future__ import annotations

import os
import re

from apiproof.support import home

_NETWORK_SETTING = "sandbox.network.allowedDomains"
_SIGNS_OF_REFUSAL = r"(?i)\b403\b|proxy|tunnel|connect|reach|network|ENOTFOUND|EAI_AGAIN"


def is_on() -> bool:
    """The variable alone could be left over, or set by something else."""
    return os.environ.get("SANDBOX_RUNTIME") == "1" and not os.access(os.path.expanduser("~"), os.W_OK)


def home_is_read_only() -> bool:
    return os.path.isdir(home.path()) and not os.access(home.path(), os.W_OK)


def home_advice() -> str:
    """What to do if something cannot be written in apiproof's home."""
    if is_on():
        return f"In Claude Code's settings, add {home.path()} to sandbox.filesystem.allowWrite, or use a terminal"
    return "Set APIPROOF_HOME to a folder that can be written"


def with_network_advice(failure: str) -> str:
    """The message, with what to allow if it looks like the sandbox's refusal. The client lists the refused hosts."""
    if is_on() and _NETWORK_SETTING not in failure and re.search(_SIGNS_OF_REFUSAL, failure):
        return f"{failure.rstrip('.')}. In Claude Code's sandbox, the host must be in {_NETWORK_SETTING}"
    return failure
