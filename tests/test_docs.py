"""What the docs and prompts tell people and models to run must exist."""

import re

import pytest

from apiproof.cli.commands import COMMANDS
from apiproof.project.config import KEYS
from tests.helpers.tools import CHECKOUT

PAGES = [CHECKOUT / "README.md", CHECKOUT / "CONTRIBUTING.md"]
for folder in ("docs", "skills", "commands", "agents"):
    PAGES += CHECKOUT.glob(f"{folder}/**/*.md")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))


@each_page
def test_commands_and_their_flags_exist(box, page):
    named = re.findall(
        r"(?:^|[`(]|\$ |Run: |run: |bin/)apiproof ([a-z][\w-]*)([^`\n]*)", page.read_text(), re.MULTILINE
    )
    for command, rest in set(named):
        assert command in COMMANDS
        usage = box.run(
            command, *(re.findall(r"^ ([a-z-]+)", rest) if command in ("issue", "loop", "lessons") else ()), "--help"
        )
        assert usage.returncode == 0
        assert set(re.findall(r"(?<![\w-])--[a-z-]+", rest)) <= set(re.findall(r"--[a-z-]+", usage.stdout))


@each_page
def test_slash_commands_and_links_lead_somewhere(page):
    text = page.read_text()
    for name in re.findall(r"apiproof:([\w-]+)", text):
        paths = (f"skills/{name}/SKILL.md", f"commands/{name}.md", f"agents/{name}.md")
        assert any((CHECKOUT / path).exists() for path in paths)
    for link in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / link).exists()


def test_the_cli_page_lists_every_command():
    text = (CHECKOUT / "docs/cli.md").read_text()
    assert [command for command in COMMANDS if f"| `{command}" not in text] == []


@each_page
def test_links_to_headings_lead_to_one(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#([^)]+)\)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (file or page.name)).read_text())
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_config_page_lists_every_key():
    text = (CHECKOUT / "docs/config.md").read_text()
    assert [key for key in KEYS if f"`{key}`" not in text] == []
