"""Each claim starts with the grade that it must get: pass, fail, or words from the reason why it is untested."""

import asyncio
import contextlib
import importlib
import io
import json
import os
import socket
import subprocess
import sys
import threading
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from unittest import mock
from unittest.mock import MagicMock, Mock, patch

import httpx
import pydantic
import pytest
import yaml
from httpx import URL, codes
from yaml import _yaml

LOADED = yaml.safe_load("a: 1")
EXPECTED = {"a": 1}


class User(pydantic.BaseModel):
    age: int


@pytest.fixture
def client():
    with httpx.Client(transport=httpx.MockTransport(lambda request: httpx.Response(204))) as made:
        yield made


@pytest.fixture(scope="module")
def dumped():
    return yaml.safe_dump(EXPECTED)


@pytest.fixture
def patched_get():
    with patch("httpx.get") as get:
        get.return_value.status_code = 200
        yield get


@pytest.fixture
def broken_client():
    return httpx.Client(proxies={})


def check_loads(text, expected):
    assert yaml.safe_load(text) == expected


def mocked_status():
    with patch("httpx.get", return_value=httpx.Response(200)):
        return httpx.get("x").status_code


def closed_port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]


def test_plain():
    """pass: a plain call.

    The rest of a docstring is not the claim.
    """
    assert yaml.safe_load("no") is False


def test_absent():
    """pass: a name is absent"""
    assert not hasattr(httpx, "old")


def test_raises():
    """pass: a particular exception, for proxies"""
    with pytest.raises(TypeError):
        httpx.Client(proxies={})


def test_raises_by_call():
    """pass: raises as a function"""
    pytest.raises(yaml.YAMLError, yaml.safe_load, "[")


def test_raises_matching():
    """pass: any exception with a message"""
    with pytest.raises(Exception, match="proxies"):
        httpx.Client(proxies={})


def test_raises_examined():
    """pass: any exception, then examined"""
    with pytest.raises(Exception) as raised:
        yaml.safe_load("[")
    assert type(raised.value).__name__ == "ParserError"


def test_subclass():
    """pass: a subclass"""
    assert User(age="3").age == 3


def test_fixture(client):
    """pass: a fixture"""
    assert client.get("http://test").status_code == 204


def test_wide_fixture(dumped):
    """pass: a module's fixture, the first time"""
    assert dumped == "a: 1\n"


def test_wide_fixture_again(dumped):
    """pass: a module's fixture, the second time"""
    assert dumped.endswith("\n")


def test_extension():
    """pass: a C extension"""
    assert len(_yaml.get_version()) == 3


def test_global():
    """pass: a result from the top of the file"""
    assert LOADED == EXPECTED


def test_constant_of_the_package():
    """pass: an imported constant"""
    assert codes.OK == 200


def test_helper():
    """pass: an assertion in a helper"""
    check_loads("1", 1)


@pytest.mark.parametrize("value", [yaml.safe_load("1"), yaml.safe_load("0x1")])
def test_parameters(value):
    """pass: results as parameters"""
    assert value == 1


async def test_async():
    """pass: an async test"""
    async with httpx.AsyncClient(transport=httpx.MockTransport(lambda request: httpx.Response(204))) as made:
        assert (await made.patch("http://test")).status_code == 204


def test_callback():
    """pass: what a callback saw"""
    seen = []
    transport = httpx.MockTransport(lambda request: seen.append(str(request.url)) or httpx.Response(200))
    httpx.Client(transport=transport).get("http://test/a")
    assert seen == ["http://test/a"]


def test_counter():
    """pass: a count kept by a callback"""
    calls = 0

    def handle(request):
        nonlocal calls
        calls += 1
        return httpx.Response(200)

    httpx.Client(transport=httpx.MockTransport(handle)).get("http://test")
    assert calls == 1


def test_witness():
    """pass: a mock that the package calls"""
    handle = Mock(return_value=httpx.Response(200))
    httpx.Client(transport=httpx.MockTransport(handle)).get("http://test")
    handle.assert_called_once()


def test_mocked_below():
    """pass: a mock below what is claimed"""
    with patch.object(httpx.HTTPTransport, "handle_request", return_value=httpx.Response(302)) as send:
        response = httpx.get("http://test", trust_env=False)
    assert response.status_code == 302
    assert send.call_count == 1


def test_written_into():
    """pass: something that the package wrote into"""
    stream = io.StringIO()
    yaml.safe_dump([1], stream)
    assert stream.getvalue() == "- 1\n"


def test_flag():
    """pass: a flag set in a handler"""
    raised = False
    try:
        yaml.safe_load("[")
    except yaml.YAMLError:
        raised = True
    assert raised


def test_else_fails():
    """pass: failing unless it raises"""
    try:
        yaml.safe_load("[")
    except yaml.YAMLError:
        pass
    else:
        pytest.fail("it loaded")


def test_return_or_fail():
    """pass: returning from the handler"""
    try:
        yaml.safe_load("[")
    except yaml.YAMLError:
        return
    assert False


def test_does_not_raise():
    """pass: it does not raise"""
    try:
        yaml.safe_load("[]")
    except Exception as error:
        raise AssertionError from error


def test_import_is_gone():
    """pass: an import that must fail"""
    with pytest.raises(ImportError):
        from httpx import Old  # noqa: F401


def test_module_is_gone():
    """pass: a module that must be missing"""
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("httpx.old")


def test_warns():
    """pass: a warning"""
    with pytest.warns(DeprecationWarning):
        User(age=1).dict()


def test_subprocess():
    """pass: a subprocess"""
    done = subprocess.run([sys.executable, "-c", "import httpx"], capture_output=True)
    assert done.returncode == 0


def test_twice():
    """pass: two calls that agree"""
    assert yaml.safe_dump({1, 2}) == yaml.safe_dump({1, 2})


class TestOldStyle(unittest.TestCase):
    def setUp(self):
        self.loaded = yaml.safe_load("1")

    def test_equal(self):
        """pass: unittest"""
        self.assertEqual(self.loaded, 1)

    def test_true(self):
        """constant: unittest"""
        self.assertTrue(True)

    def test_unequal(self):
        """fail: unittest"""
        self.assertEqual(self.loaded, 2)


def test_false():
    """fail: a false belief"""
    assert yaml.safe_load("no") == "no"


def test_raised():
    """fail: the package raises"""
    httpx.Client(proxies={})


def test_gone():
    """fail: an attribute is gone"""
    assert httpx.old() == 1


def test_key():
    """fail: a result has another shape"""
    loaded = yaml.safe_load("a: 1")
    assert loaded["b"] == 1


def test_did_not_raise():
    """fail: it does not raise"""
    with pytest.raises(yaml.YAMLError):
        yaml.safe_load("[]")


def test_reached_failure():
    """fail: the failing line is reached"""
    try:
        yaml.safe_load("[]")
        assert False, "it loaded"
    except yaml.YAMLError:
        pass


def test_import_fails():
    """fail: a submodule is gone"""
    import httpx.old

    assert httpx.old.x


def test_fixture_raises(broken_client):
    """fail: the package raises in a fixture"""
    assert broken_client.is_closed


@pytest.mark.parametrize("text", ["1", "x", "2"])
def test_one_of_several(text):
    """fail: one parameter of three"""
    assert isinstance(yaml.safe_load(text), int)


@pytest.mark.xfail
def test_expected_failure():
    """fail: an expected failure"""
    assert yaml.safe_load("1") == 2


def test_nothing():
    """no assertion: only a call"""
    yaml.safe_load("1")


def test_empty_loop():
    """never ran: a loop over nothing"""
    for item in yaml.safe_load("[]"):
        assert item == 1


def test_returned():
    """no assertion: returned, not asserted"""
    with warnings.catch_warnings():
        return yaml.safe_load("1") == 2


def test_handler_not_entered():
    """either way: only in a handler"""
    try:
        yaml.safe_load("1")
    except yaml.YAMLError as error:
        assert "x" in str(error)


def test_true():
    """constant: True"""
    yaml.safe_load("1")
    assert True


def test_tuple():
    """constant: a tuple"""
    assert (yaml.safe_load("1") == 2, "message")


def test_or_true():
    """constant: or True"""
    assert yaml.safe_load("1") == 2 or True


def test_itself():
    """constant: equal to itself"""
    loaded = yaml.safe_load("1")
    assert loaded == loaded


def test_either_way():
    """constant: either way"""
    loaded = yaml.safe_load("1")
    assert loaded is None or loaded is not None


def test_module():
    """constant: the module is not None"""
    assert httpx is not None


def test_length():
    """constant: a length is not negative"""
    assert len(yaml.safe_load("[]")) >= 0


def test_placeholder():
    """constant: a placeholder that fails"""
    yaml.safe_load("1")
    assert False, "to do"


def test_literals():
    """never used: literals"""
    expected = {"a": 1}
    assert len(expected) == 1


def test_literals_after_a_call():
    """literals: after a call"""
    URL("http://test")
    total = 1 + 1
    assert total == 2


def test_false_literals():
    """literals: that fail"""
    URL("http://test")
    assert json.loads("1") == 2


def test_only_the_standard_library():
    """never used: another module"""
    assert os.path.join("a", "b") == "a/b"


def test_raises_by_itself():
    """constant: raises its own exception"""
    with pytest.raises(yaml.YAMLError):
        raise yaml.YAMLError


def test_patch():
    """mock: patched"""
    with patch("httpx.get", return_value=httpx.Response(200)):
        response = httpx.get("http://test")
    assert isinstance(response, httpx.Response)
    assert response.status_code == 200


def test_patch_method():
    """mock: a patched method"""
    with patch.object(httpx.Client, "get", return_value=1) as get:
        assert httpx.Client().get("x") == 1
    get.assert_called_once()


@patch("yaml.safe_load", autospec=True)
def test_patch_decorator(load):
    """mock: a decorator"""
    load.return_value = 5
    assert yaml.safe_load("1") == 5


def test_monkeypatch(monkeypatch):
    """mock: a lambda"""
    monkeypatch.setattr(yaml, "safe_load", lambda text: 5)
    assert yaml.safe_load("1") == 5


def test_patch_in_fixture(patched_get):
    """mock: from a fixture"""
    assert httpx.get("x").status_code == 200


def test_patch_in_helper():
    """mock: from a helper"""
    assert mocked_status() == 200


def test_spec():
    """mock: with the package's class as its spec"""
    fake = MagicMock(spec=httpx.Client)
    fake.get.return_value.status_code = 200
    assert fake.get("x").status_code == 200


def test_side_effect():
    """mock: that raises"""
    with patch("httpx.get", side_effect=httpx.InvalidURL("x")), pytest.raises(httpx.InvalidURL):
        httpx.get("x")


def test_any_exception():
    """any exception: raises"""
    with pytest.raises(Exception):
        yaml.safe_lod("[")


def test_any_exception_by_hand():
    """any exception: a handler"""
    try:
        yaml.safe_lod("[")
    except Exception:
        pass
    else:
        pytest.fail("it loaded")


def test_swallowed():
    """caught it: a handler"""
    try:
        assert yaml.safe_load("1") == 2
    except Exception:
        pass


def test_suppressed():
    """caught it: suppress"""
    with contextlib.suppress(AssertionError):
        assert yaml.safe_load("1") == 2


def test_typo():
    """broke: a name"""
    assert yaml.safe_load(txt) == 1


def test_typo_elsewhere():
    """broke: another module's attribute"""
    assert json.lods(yaml.safe_dump(1)) == 1


def test_slip_before_the_call():
    """broke: before the package is reached"""
    text = "a" + 1
    assert yaml.safe_load(text) == 1


def test_unknown_fixture(nothing):
    """broke: an unknown fixture"""
    assert yaml.safe_load("1") == 1


def test_refused():
    """connection: refused"""
    assert httpx.get(f"http://127.0.0.1:{closed_port()}", trust_env=False).status_code == 200


def test_extra():
    """missing: an optional dependency"""
    assert not httpx.Client(http2=True).is_closed


def test_variable():
    """missing: a variable"""
    assert httpx.Headers({"a": os.environ["NOT_SET"]})["a"]


def test_program():
    """missing: a program"""
    assert subprocess.run(["no-such-program"]).returncode == 0


@pytest.mark.skip(reason="not today")
def test_skipped():
    """not today: skipped"""


def test_absent_file():
    """broke: a file that is not there"""
    assert yaml.safe_load(open("sample.yaml")) == 1


def test_wrong_call():
    """broke: a wrong call of a helper"""
    check_loads(yaml.safe_dump(1))


def test_which_error():
    """fail: another network error than the one expected"""
    with pytest.raises(ConnectionError):
        httpx.get(f"http://127.0.0.1:{closed_port()}", trust_env=False)


def test_optional():
    """respx: an optional package"""
    pytest.importorskip("respx")


def test_any_error_is_an_error():
    """caught it: the caught error is not None"""
    try:
        yaml.safe_load("1")
        assert False
    except Exception as error:
        assert error is not None


class FakeStream:
    text = ""

    def write(self, text):
        self.text += text


def test_handmade():
    """mock: made by hand"""
    URL("http://test")
    assert FakeStream().text == ""


def test_handmade_and_handed_over():
    """pass: a fake that the package writes to"""
    stream = FakeStream()
    yaml.safe_dump([1], stream)
    assert stream.text == "- 1\n"


def test_uncalled():
    """never calls: a method"""
    response = httpx.Response(200)
    assert response.json


def test_uncalled_at_once():
    """never calls: a method of a new object"""
    assert httpx.Response(500).raise_for_status


def test_uncalled_builtin():
    """never calls: a built-in method"""
    loaded = yaml.safe_load("a")
    assert loaded.isdigit


def test_property():
    """pass: a property"""
    response = httpx.Response(200)
    assert response.is_success


def test_class_has_method():
    """pass: a class has a method"""
    assert httpx.Client.get


def test_unawaited():
    """never waits: a coroutine"""
    made = httpx.AsyncClient()
    assert made.get("http://test")


def test_unconsumed():
    """never waits: a generator"""
    documents = yaml.safe_load_all("")
    assert documents


def is_two():
    assert yaml.safe_load("1") == 2


def test_thread():
    """fail: in a thread"""
    thread = threading.Thread(target=is_two)
    thread.start()
    thread.join()
    assert not thread.is_alive()


def test_future():
    """caught: by a future that nobody asks"""
    with ThreadPoolExecutor() as pool:
        pool.submit(is_two)


async def test_task():
    """caught: by gather"""

    async def check():
        assert yaml.safe_load("1") == 2

    await asyncio.gather(check(), return_exceptions=True)


def test_validator():
    """pass: the package turns an assertion into its own error"""

    def positive(value):
        assert value > 0

    class Count(pydantic.BaseModel):
        value: int
        check = pydantic.field_validator("value")(positive)

    with pytest.raises(pydantic.ValidationError):
        Count(value=-1)


def test_flag_of_any():
    """any exception: a flag"""
    raised = False
    try:
        yaml.safe_lod("[")
    except Exception:
        raised = True
    assert raised


def test_kept_error():
    """any exception: the error is kept and never examined"""
    kept = None
    try:
        yaml.safe_load("[")
    except Exception as error:
        kept = error
    assert kept is not None


def test_flag_not_raised():
    """pass: a flag that nothing raised"""
    raised = False
    try:
        yaml.safe_load("1")
    except Exception:
        raised = True
    unittest.TestCase().assertFalse(raised)


def test_unreached():
    """never runs: inside the block"""
    with pytest.raises(yaml.YAMLError) as raised:
        yaml.safe_load("[")
        assert "nonsense" in str(raised.value)


def test_raises_in_assert():
    """pass: the assertion is what raises"""
    with pytest.raises(yaml.YAMLError):
        assert yaml.safe_load("[")


def test_all_of_nothing():
    """all of nothing: an empty list"""
    items = yaml.safe_load("[]")
    assert all(item == 2 for item in items)


def test_all_of_something():
    """pass: all of a list"""
    items = yaml.safe_load("[2]")
    assert all(item == 2 for item in items)


def test_forgotten_all():
    """constant: a list of comparisons"""
    assert [item == 5 for item in yaml.safe_load("[1]")]


def test_any():
    """constant: equal to anything"""
    assert yaml.safe_load("1") == mock.ANY


def test_either_bool():
    """constant: true or false"""
    assert hasattr(yaml, "nothing") in (True, False)


def test_is_a_bool():
    """constant: hasattr gives a bool"""
    assert isinstance(hasattr(yaml, "nothing"), bool)


def test_gives_a_bool():
    """pass: the package gives a bool"""
    assert isinstance(yaml.safe_load("no"), bool)


def test_misplaced_bracket():
    """constant: a type"""
    assert type(yaml.safe_load("1") == 2)


def serve(handler):
    with ThreadPoolExecutor() as pool:
        return 500 if pool.submit(handler).exception() else 200


def test_hidden():
    """out of sight: in a handler"""
    assert serve(is_two) != 404


def test_hidden_slip():
    """broke: a name in a handler"""

    def handler():
        return jsonify(yaml.safe_load("1"))

    assert serve(handler) == 200


@pytest.fixture
async def session():
    async with httpx.AsyncClient(timeout=3) as made:
        yield made, asyncio.get_running_loop()


@pytest.fixture
async def timeout(session):
    return session[0].timeout


async def test_async_fixture(session, timeout):
    """pass: async fixtures"""
    assert (timeout.read, session[1]) == (3, asyncio.get_running_loop())


def test_absent_module():
    """missing: python -m"""
    assert subprocess.run([sys.executable, "-m", "isort", "--check", "-"], capture_output=True).returncode == 1


def test_present_module():
    """pass: python -m that fails"""
    assert subprocess.run([sys.executable, "-m", "json.tool"], input=b"{").returncode == 1


def test_absent_in_shell():
    """missing: a program in a shell"""
    assert subprocess.check_output("no-such-program --version", shell=True)


def test_optional_dependency():
    """missing: an engine"""
    yaml.safe_load("1")
    raise ImportError("Missing optional dependency 'pyarrow'")


def test_colour():
    """pass: colour is neither forced nor forbidden"""
    assert yaml.safe_load(os.environ.get("NO_COLOR", "")) is None
