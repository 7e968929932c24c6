import pytest


def targets(box, text):
    return box.json("issue", "targets", "--json", stdin=text)["targets"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```python\nimport os, yaml\nfrom shop import x\n```", ["yaml"]),
        ("- Like so:\n  ~~~pycon\n  >>> import stripe\n  ~~~", ["stripe"]),
        ("```ts\nimport fs from 'fs'\nimport type { A } from 'a'\nimport { z } from 'zod'\n```", ["zod"]),
        ("```\nconst got = require('got')\n```", ["got"]),
        ("```diff\n-import stripe\n+import polars\n```", ["polars"]),
        ("```java\nimport java.util.List;\n```\nWe import orders from partners.", []),
        ("````md\n```python\nimport stripe\n```\n````", []),
        (
            "```sh\n$ uv add polars ruff\n```\nOr `npm i zod`, or pip install orjson, and pip install it.",
            ["polars", "zod", "orjson"],
        ),
        ("Switch to HTTPX, and keep using dayjs. Count the requests. Run pytest.", ["httpx", "dayjs"]),
        ("It uses `requests`, `import httpx` and httpx, but not celery.", ["httpx", "requests"]),
    ],
)
def test_targets_found_just_in_time(box, text, expected):
    box.configure(skip=["celery"])
    box.add({"requirements.txt": "httpx\nrequests\npytest\ncelery", "shop/__init__.py": ""})
    box.add({"web/package.json": {"dependencies": {"dayjs": "1"}}})
    assert targets(box, text) == expected


def test_without_a_model_it_says_what_was_looked_for(box):
    for flags in ([], ["--extract"]):
        done = box.run("issue", "targets", *flags, stdin="`import stripe`")
        assert (done.returncode, done.stdout) == (0, "stripe\n")
        assert "only imports, installs and the project's dependencies were looked for" in done.stderr


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "---\nlearning_tests_required:\n- stripe\n---\n"),
        (
            "---\n# why\nb: 1.10  # so\na: [no]\n---\n",
            "---\n# why\nb: 1.10  # so\na: [no]\nlearning_tests_required:\n- stripe\n---\n",
        ),
        ("---\nlearning_tests_required: x\n---\n", "---\nlearning_tests_required: x\n---\n"),
    ],
)
def test_write_adds_the_key_and_nothing_else(box, before, after):
    def saved(head):
        return f"\ufeff{head}\n# Pay  \n`import stripe`\n\n---\nend".replace("\n", "\r\n").encode()

    box.add({"a.md": saved(before)})
    assert box.run("issue", "targets", "a.md", "--write").returncode == 0
    assert (box.root / "a.md").read_bytes() == saved(after)


def test_finding_nothing_without_a_model_declares_nothing(box):
    box.add({"a.md": "Call the billing service."})
    assert "Nothing was written" in box.run("issue", "targets", "a.md", "--write").stderr
    assert box.read("a.md") == "Call the billing service."


def test_installs_in_prose_and_code_in_lists(box):
    text = (
        "Run npm install from the root, pip install again, then pip install stripe httpx today.\n\n    import redis\n"
    )
    done = box.run("issue", "targets", stdin=f"{text}\n1. ```py\n   import celery\n   ```\n")
    assert sorted(done.stdout.split()) == ["celery", "httpx", "redis", "stripe"]
