"""Tests as people write them, careful and hasty, and what each shows. `samples/grading.py` has the longer ones."""

import pytest

from tests.helpers.proofs import PACKAGES, claims, python_proof

IMPORTS = "collections.abc, contextlib, os, socket, subprocess, sys, unittest, warnings, httpx, pydantic, pytest, yaml"
NO = 'result = yaml.safe_load("no")\n'  # it is False
BAD = 'yaml.safe_load("[")'  # it raises ParserError
GONE = "httpx.Client(proxies={})"  # it raises TypeError

SOUND = {
    "an empty document is None": 'assert yaml.safe_load("") is None',
    "an empty list is falsy": 'assert not yaml.safe_load("[]")',
    "1e3 is read as a string": 'assert isinstance(yaml.safe_load("1e3"), str)',
    "safe_load_all gives an iterator": 'assert isinstance(yaml.safe_load_all(""), collections.abc.Iterator)',
    "a mapping is no list": 'assert not isinstance(yaml.safe_load("a: 1"), list)',
    "an alias is its anchor": 'a, b = yaml.safe_load("[&x [], *x]")\nassert a is b',
    "each load makes a new list": 'assert yaml.safe_load("[]") is not yaml.safe_load("[]")',
    "the marker is left out": 'assert "---" not in yaml.safe_dump([1])',
    "a negative number keeps its size": 'assert yaml.safe_load("-3") > -4',
    "URLs compare by value": 'assert httpx.URL("http://a") == httpx.URL("http://a")',
    "a repeated key does not raise": 'yaml.safe_load("{a: 1, a: 2}")',
    "dumping does not warn": 'warnings.simplefilter("error")\nyaml.safe_dump(1)',
    "Client accepts timeout=": "assert httpx.Client(timeout=1) is not None",
    "httpx has a MockTransport": 'assert hasattr(httpx, "MockTransport")',
    "get gives the default for a missing header": 'assert httpx.Headers().get("a", "b") == "b"',
    "the error is a YAMLError rather than a ValueError": f"with pytest.raises(yaml.YAMLError): {BAD}",
    "the error is a ParserError": f"with pytest.raises((ValueError, yaml.YAMLError)): {BAD}",
    "an error is kept": f"kept = None\ntry: {BAD}\nexcept yaml.YAMLError as error: kept = error\nassert kept",
    "the error names it": f"try: {GONE}; pytest.fail()\nexcept Exception as error: assert 'proxies' in str(error)",
    "a message has one of two wordings": (
        f"with pytest.raises(TypeError) as raised: {GONE}\n"
        "assert 'proxies' in str(raised.value) or 'proxy' in str(raised.value)"
    ),
    "a long document is read whole": 'items = yaml.safe_load("- 1\\n" * 1000)\nassert len(items) == 1000',
    "a guard fails": f"{NO}if result is not False: pytest.fail()",
    "a guard skips": f"{NO}if not hasattr(yaml, 'dump'): pytest.skip()\nassert result is False",
    "it depends on the platform": f"{NO}if sys.platform == 'win32': assert result\nelse: assert result is False",
    "each case has its check": (
        "for text in ('no', '~'):\n"
        "  result = yaml.safe_load(text)\n"
        "  if text == '~': assert result is None\n"
        "  else: assert result is False"
    ),
    "cleaning up may fail": f"{NO}assert result is False\nwith contextlib.suppress(OSError): os.remove('none')",
    "a group of errors": (
        "with pytest.RaisesGroup(yaml.YAMLError):\n"
        f"  try: {BAD}\n"
        "  except yaml.YAMLError as error: raise ExceptionGroup('', [error])"
    ),
}

# Each would pass under plain pytest, and each claim is false. The key is from the reason that it must be given.
HASTY = {
    "whatever the package returns": {
        "no is read as a string": f"{NO}assert result is not None",
        "010 is read as ten": 'assert yaml.safe_load("010")',
        "010 is ten": 'assert isinstance(yaml.safe_load("010"), int)',
        "010 stays ten": 'unittest.TestCase().assertTrue(yaml.safe_load("010"))',
        "each 010 is ten": 'assert all(item is not None for item in yaml.safe_load("[010]"))',
        "a mapping is an OrderedDict": 'assert isinstance(yaml.safe_load("a: 1"), dict)',
        "safe_load_all gives a list": 'assert isinstance(yaml.safe_load_all(""), (list, collections.abc.Iterator))',
        "keys keep their order": 'assert len(yaml.safe_dump({"b": 1, "a": 2})) > 0',
        "a response starts as 404": "assert httpx.Response(200).status_code != 500",
        "no stays text": f'{NO}assert yaml.safe_load("no") == result',
        "Client accepts proxies=": "assert callable(httpx.Client)",
    },
    "either way": {
        "no is text, by or": f"{NO}assert result == 'no' or result is False",
        "no is text, by in": f"{NO}assert result in ('no', False)",
        "no is text, by a flag": f"{NO}ok = result == 'no' or not result\nassert ok",
        "no is text, by a branch": f"{NO}if result: assert result == 'no'\nelse: assert result is False",
        "no is text, once mended": f"{NO}if result is False: result = 'no'\nassert result == 'no'",
        "no is text, by choice": f"{NO}wanted = 'no' if result else False\nassert result == wanted",
        "no is text, or it prints": f"{NO}assert result != 'yes'\nif result != 'no': print(result)",
        "a long document is text": 'got = yaml.safe_load("- 1\\n" * 1000)\nassert got == "" or len(got) == 1000',
        "the limit is 3": 'assert getattr(httpx.Client(), "limit", 3) == 3',
        "proxies= works": f"try: {GONE}\nexcept TypeError as error: assert 'proxies' in str(error)",
        "proxies= opens": f"try: made = {GONE}\nexcept TypeError: made = httpx.Client()\nassert not made.is_closed",
        "proxies= is accepted": f"with contextlib.suppress(TypeError): {GONE}\nassert httpx.codes.OK == 200",
        "a bad document is None": f"got = None\ntry: got = {BAD}\nexcept yaml.YAMLError: pass\nassert got is None",
    },
    "the test caught it": {
        "proxies= is taken": f"try: assert {GONE}\nexcept TypeError as error: assert 'proxies' in str(error)",
        "no raises": f"try:\n  {NO}  assert False\nexcept Exception as error: assert isinstance(error, Exception)",
        "no is refused": f"with pytest.raises((yaml.YAMLError, AssertionError)):\n  {NO}  assert False",
    },
    "only a message": {
        "010 is 10": 'assert yaml.safe_load("010"), 10',
        "010 equals 10": 'unittest.TestCase().assertTrue(yaml.safe_load("010"), 10)',
    },
    "never ran": {
        "items are 1": 'items = yaml.safe_load("[]")\nassert items != [0]\nfor item in items:\n  assert item == 1',
        "building calls the hook": (
            "def hook(request):\n  assert request.method == 'GET'\n"
            "assert httpx.Client(event_hooks={'request': [hook]}).build_request('GET', '/').method == 'GET'"
        ),
    },
    "never made": {"no equals text": f"{NO}assert result != 1\nresult == 'no'"},
    "never runs": {"dumping raises": f"with pytest.raises(yaml.YAMLError):\n  got = {BAD}\n  yaml.safe_dump(got)"},
    "all of nothing": {"all are 1": 'assert all(item == 1 for item in yaml.safe_load("[]"))'},
    "another error": {
        "it raises ValueError": f"with pytest.raises((ValueError, yaml.YAMLError)): {BAD}",
        "it raises ScannerError": f"with pytest.raises(yaml.YAMLError): {BAD}",
        "a list cannot be dumped": "with pytest.raises(TypeError): yaml.safe_dump([1], sort_key=True)",
    },
    "any exception": {"it raises KeyError": f"with pytest.raises(Exception) as raised: {BAD}\nassert raised.value"},
    "constant": {"yes raises": "with pytest.raises(ValueError):\n  yaml.safe_load('yes')\n  raise ValueError"},
    "the machine refused": {
        "a full disk": "with open('/dev/full', 'w') as file: yaml.safe_dump([1], file)",
        "a full disk, reported": (
            "try:\n  with open('/dev/full', 'w') as file: yaml.safe_dump([1], file)\nexcept OSError: pytest.fail()"
        ),
        "a full disk, in a program": (
            'code = \'open("/dev/full", "wb", 0).write(bytes(1))\'\n'
            "assert subprocess.run([sys.executable, '-c', code], capture_output=True).returncode == 0"
        ),
        "a port that is taken": (
            "with socket.create_server(('127.0.0.1', 0)) as first: socket.create_server(first.getsockname())"
        ),
    },
}


@pytest.fixture
def project(box):
    box.use_python(*PACKAGES)
    return box


def record(project, tests, imports=IMPORTS, head=""):
    indented = {claim: body.replace("\n", "\n    ") for claim, body in tests.items()}
    project.add({"proof.py": python_proof(f"{imports}\n{head}", indented)})
    return project.json("record", "grading", "--proof", "proof.py")


def by_claim(recorded, field, key="assertions"):
    return {claim["claim"]: claim.get(field) for claim in recorded[key]}


def test_sound_tests_pass(project):
    assert by_claim(record(project, SOUND), "observed") == dict.fromkeys(SOUND)


def test_hasty_tests_decide_nothing_and_are_told_why(project):
    tests = {"one holds": 'assert yaml.safe_load("1") == 1'}
    for group in HASTY.values():
        tests.update(group)

    recorded = record(project, tests)

    observed = by_claim(recorded, "observed")
    for reason, group in HASTY.items():
        assert {claim: observed[claim] for claim in group if reason not in (observed[claim] or "")} == {}
    assert [claim for claim, result in claims(recorded).items() if result != "untested"] == ["one holds"]


def test_nothing_that_a_test_does_happens_twice(project, tmp_path):
    log = tmp_path / "log"
    body = f"with open({str(log)!r}, 'a') as file: assert yaml.safe_dump([1], file) is None"
    assert claims(record(project, {"it writes": body})) == {"it writes": "pass"}
    assert log.read_text() == "- 1\n"


def test_a_refusal_that_the_package_hides_is_no_false_claim(project, tmp_path):
    cache = tmp_path / "cache"
    body = (
        "os.access = lambda path, mode: False\n"  # root may write anywhere
        f"with contextlib.suppress(OSError): open({str(cache / 'entry')!r}, 'w')\n"
        "assert yaml.safe_load('1') == 2"
    )
    recorded = record(project, {"one holds": 'assert yaml.safe_load("1") == 1', "it caches": body})
    assert "the machine refused" in by_claim(recorded, "observed")["it caches"]


def test_a_test_that_another_replaces_is_reported(project):
    test = 'def test_a():\n    """{}"""\n    assert yaml.safe_load("no") == {}\n'
    project.add({"proof.py": "import yaml\n" + test.format("text", '"no"') + test.format("false", "False")})
    recorded = project.json("record", "yaml", "--proof", "proof.py")
    assert claims(recorded) == {"false": "pass", "text": "untested"}
    assert "share a name" in by_claim(recorded, "observed")["text"]


def test_subtests_are_as_good_as_the_worst(project):
    test = "def test_{}(subtests):\n  for n in (1, 2):\n    with subtests.test(): assert yaml.safe_load({}) == n\n"
    project.add({"proof.py": "import yaml\n" + test.format("each", "str(n)") + test.format("last", "'2'")})
    assert claims(project.json("record", "yaml", "--proof", "proof.py")) == {"each": "pass", "last": "fail"}


def test_a_claim_keeps_what_its_own_test_used(project):
    head = "from httpx import URL as Address\nclass User(pydantic.BaseModel):\n    age: int = 1\n"
    tests = {
        "call": 'assert yaml.safe_load("1") == 1',
        "keyword": f"{GONE}",
        "instance": "client = httpx.Client()\nassert client.timeout.read == 5",
        "absent": 'assert not hasattr(httpx, "old")',
        "alias": 'assert Address("http://a").host == yaml.safe_load("a")',
        "subclass": "user = User()\nassert user.model_dump() == {'age': user.age}",
        "program": "assert subprocess.run([sys.executable, '-c', 'import yaml']).returncode == 0",
    }

    recorded = record(project, tests, head=head)

    assert by_claim(recorded, "names", "uses") == {
        "call": ["yaml.safe_load"],
        "keyword": ["httpx.Client", "httpx.Client(proxies=)"],
        "instance": ["httpx.Client", "httpx.Client.timeout", "httpx.Timeout.read"],
        "absent": ["httpx.old"],
        "alias": ["httpx.URL", "httpx.URL.host", "yaml.safe_load"],
        "subclass": ["pydantic.BaseModel", "pydantic.BaseModel.model_dump"],
        "program": [],
    }
    packages = by_claim(recorded, "packages", "uses")
    assert [packages[claim] for claim in ("call", "keyword", "alias", "program")] == [
        ["PyYAML"],
        ["httpx"],
        ["PyYAML", "httpx"],
        ["PyYAML"],
    ]
