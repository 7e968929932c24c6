import subprocess

PACKAGES = ("httpx==0.28.1", "PyYAML==6.0.2", "pydantic==2.10.6")


def python_proof(imports, tests):
    """`tests` maps each claim to the body of its test."""
    bodies = (f'\ndef test_{n}():\n    """{claim} """\n    {body}\n' for n, (claim, body) in enumerate(tests.items()))
    return f"import {imports}\n" + "".join(bodies)


def claims(record):
    return {claim["claim"]: claim["result"] for claim in record["assertions"]}


def snapshot(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")
