import os
import time

import pytest

from tests.helpers import tools

STRIPE = "import stripe\n"


def test_the_whole_warning(box):
    box.pretend_installed("stripe", "11.4.1")
    assert box.write("src/pay.py", STRIPE).raw == {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "additionalContext": "[apiproof] src/pay.py adds imports with no current proof:\n"
            '- "stripe" 11.4.1: no record. Run /apiproof:explore-api "stripe".\n'
            "This is only a warning. Prove what the task depends on and you are unsure of; otherwise carry on.",
        },
        "systemMessage": "[apiproof] src/pay.py imports what has no current proof: stripe (no record)",
    }


def test_a_denial_is_no_dead_end(box):
    box.configure("block")
    reason = box.write("pay.py", STRIPE).reason
    assert 'Run /apiproof:explore-api "stripe".' in reason
    assert 'apiproof record "stripe" --proof .ll/learning-tests/drafts/' in reason
    assert "stripe: neither installed nor declared. Confirm the name before adding it." in reason
    assert "add the dependency first" in reason
    assert 'stop and tell the user, who can skip it: apiproof skip "stripe" --reason' in reason
    assert box.write(".ll/learning-tests/drafts/proof.py", STRIPE).silent
    assert box.write("pay.py", STRIPE).decision == "deny"


def test_the_agent_is_warned_once_a_context_and_the_user_once_a_state(box):
    def told(**who):
        reply = box.write("a.py", STRIPE, **who)
        return bool(reply.flagged), bool(reply.notice)

    assert [told(), told(), told(agent_id="sub"), told(session_id="two")] == [
        (True, True),
        (False, False),
        (True, False),
        (True, False),
    ]
    box.hook("SessionStart", source="resume")
    assert told() == (False, False)
    box.hook("SessionStart", source="compact")
    assert [told(), told(agent_id="sub")] == [(True, False), (False, False)]
    box.record("stripe", status="stale")
    assert told() == (False, True)


def test_packages_past_one_messages_room_are_warned_of_next_time(box):
    names = [f"package_{number}" for number in range(60)]
    text = f"import {', '.join(names)}\n"
    first, second = box.write("a.py", text), box.write("a.py", text)
    assert first.flagged | second.flagged == set(names)
    assert len(first.context) < 4000


@pytest.mark.parametrize(
    ("before", "after", "denied"),
    [
        ("import stripe.error\n", "from stripe import Charge\n", set()),
        ("import attr\n", "import attrs\n", set()),
        ("", "if TYPE_CHECKING:\n    import stripe\n", set()),
        ("if TYPE_CHECKING:\n    import stripe\n", STRIPE, {"stripe"}),
        ("# import stripe\n", STRIPE, {"stripe"}),
        (
            "from google.cloud import storage\n",
            "from google.cloud import storage, bigquery\n",
            {"google.cloud.bigquery"},
        ),
        ("", "import typing_extensions\n", set()),
    ],
)
def test_only_added_imports_count(box, before, after, denied):
    box.configure("block")
    box.add({"a.py": before})
    assert box.write("a.py", after).flagged == denied


def test_an_edit_that_uncovers_an_import_adds_it(box):
    box.configure("block")
    box.add({"a.js": "/* TODO\nimport 'zod'\n// */\n"})
    assert box.edit("a.js", "/* TODO", "").flagged == {"zod"}


def test_types_and_assets_need_no_proof(box):
    box.configure("block")
    box.add({"package.json": {"devDependencies": {"@types/aws-lambda": "8"}}})
    assert box.write("types/a.d.ts", "import { Request } from 'express'").silent
    assert box.write("a.ts", "import { Handler } from 'aws-lambda'; import 'bootstrap/dist/a.css'").silent
    box.add({"b.ts": "import 'bootstrap/dist/a.css'"})
    assert box.write("b.ts", "import 'bootstrap'").flagged == {"bootstrap"}


@pytest.mark.parametrize("runner", ["vitest", "@jest/globals"])
def test_a_runner_that_no_proof_can_import_needs_none(box, runner):
    box.configure("block")
    for name in (runner, "zod"):
        box.add({f"node_modules/{name}/package.json": {"name": name, "version": "1.0.0"}})
    assert box.write("a.test.ts", f"import {{ test }} from '{runner}'\n").silent
    assert box.write("a.test.ts", "import { z } from 'zod'\n").flagged == {"zod"}


def test_a_locked_dependency_needs_installing_and_not_adding(box):
    box.add({"requirements.txt": "stripe==11.4.1"})
    context = box.write("a.py", STRIPE).context
    assert "stripe: declared, but not installed: run `pip install -r requirements.txt` first." in context
    assert "Confirm" not in context


def test_multiedit(box):
    box.configure("block")
    edits = [{"old_string": "", "new_string": "import os\n"}, {"old_string": "os", "new_string": "stripe"}]
    assert box.tool("MultiEdit", "a.py", {"edits": edits}).flagged == {"stripe"}


def test_skip_takes_any_name_and_globs(box):
    box.configure("block", skip=["PYYAML", "@acme/*", "google.cloud", "acme_*"])
    assert box.write("a.py", "import yaml, google.cloud.storage, acme_pay, acme\n").flagged == {"acme"}
    assert box.write("a.ts", "import '@acme/ui'; import '@acmes/ui'").flagged == {"@acmes/ui"}


def test_the_baseline_silences_only_missing(box):
    box.configure("block", ours={"baseline": ["stripe", "httpx"]})
    box.record("httpx", status="stale")
    assert box.write("a.py", "import stripe, httpx\n").flagged == {"httpx"}


def test_off_is_silent_about_facts_too(box):
    box.record("httpx")
    assert box.write("a.py", "import httpx, stripe\n", env={"APIPROOF_MODE": "off"}).silent


def test_what_is_outside_the_project(box):
    box.add({"../other/.git/HEAD": "", "../my project 2/x": ""})
    (box.root / "link").symlink_to("../other")
    for path in ("../other/a.py", "../my project 2/a.py", "link/a.py", "node_modules/x/a.py"):
        assert box.write(path, STRIPE, env={"APIPROOF_MODE": "block"}).silent, path


def test_a_worktree_is_inside_and_uses_the_main_checkouts_packages(box):
    box.configure("block")
    box.git("add", ".")
    box.git("commit", "-qm", "Set up")
    box.git("worktree", "add", "-q", "../tree")
    box.pretend_installed("stripe", "11.4.1")
    assert (
        '[apiproof] a.py adds imports with no current proof:\n- "stripe" 11.4.1'
        in box.write("../tree/a.py", STRIPE).reason
    )


def test_the_root_is_the_nearest_to_the_file_and_stops_at_a_checkout(box):
    box.configure("block")
    box.add({"api/.ll/learning-tests/.gitkeep": ""})
    box.git("init", "-q", "vendored")
    decisions = [box.write(path, STRIPE).decision for path in ("web/new/a.py", "api/a.py", "vendored/a.py")]
    assert decisions == ["deny", None, None]


def test_nothing_of_the_project_is_run_or_written(box):
    trap = f"open({str(box.folder / 'ran')!r}, 'w')\n"
    tools.sh(tools.PYTHON, "-m", "venv", "--without-pip", box.root / ".venv")
    site = next(box.root.glob(".venv/lib/*/site-packages"))
    box.add({"json.py": trap, "sitecustomize.py": trap, site / "x.pth": f"import os; {trap}", site / "stripe.py": trap})
    box.add({"bin/python3": f"#!/bin/sh\ntouch '{box.folder}/ran'\n"})
    (box.root / "bin/python3").chmod(0o755)
    (box.home / "python").unlink()
    before = set(box.root.rglob("*"))
    path = f"bin:{box.root}/bin:{box.root}/.venv/bin:{os.path.dirname(tools.PYTHON)}:/usr/bin:/bin"

    assert box.write("a.py", STRIPE, env={"PATH": path, "PYTHONPATH": str(box.root)}).flagged == {"stripe"}

    assert not (box.folder / "ran").exists()
    assert set(box.root.rglob("*")) == before


def test_a_warm_call_needs_no_library(box):
    box.configure("block")
    box.record("httpx")
    time.sleep(0.03)
    box.write("a.py", "import httpx\n")
    box.without_libraries()
    reply = box.write("a.py", "import httpx, stripe\n", env={"APIPROOF_NO_INSTALL": "1"})
    assert (reply.decision, reply.flagged) == ("deny", {"stripe"})


def test_a_broken_record_is_named_in_its_packages_finding(box):
    box.add({".ll/learning-tests/stripe-webhooks.md": "---\ntarget: [\n---\n"})
    assert (
        '"stripe": .ll/learning-tests/stripe-webhooks.md has broken YAML at line' in box.write("a.py", STRIPE).context
    )


def test_a_target_is_quoted_for_the_shell(box):
    box.record("stripe $(id) it's", status="stale")
    assert "explore-api 'stripe $(id) it'\\''s'." in box.write("a.py", STRIPE).context
