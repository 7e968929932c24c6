"""A byte that is not UTF-8 is kept as it is, and spoils nothing around it."""

import codecs
import hashlib
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apiproof.support.files import Saved
from tests.helpers.proofs import PACKAGES, python_proof

CONFIG = ".ll/ll-config.json"
RECORD = ".ll/learning-tests/yaml.md"
MIXED_RECORD = (
    f"---\ntarget: yaml\ndate: '{date.today()}'\nstatus: proven\nassertions:\n".encode()
    + b"- claim: caf\xe9 \xe2\x86\x92 ok\n  result: pass\n---\nna\xefve\n"
)


@given(st.binary())
def test_any_bytes_give_valid_text_and_are_written_back(data):
    data = b"a" + data.replace(b"\r", b"")
    saved = Saved(data)
    saved.text.encode()
    assert saved.encode(saved.text) == data


@pytest.mark.parametrize("bom", [b"", codecs.BOM_UTF8])
def test_the_rest_of_the_text_is_right(bom):
    data = bom + "é\r\n→".encode() + b"\xe9\r\n\x81"
    saved = Saved(data)
    assert (saved.text, saved.first_stray_line()) == ("é\n→\uf7e9\n\uf781", 2)
    assert saved.encode(saved.text) == data


def test_a_real_private_use_character_is_no_stray_byte():
    saved = Saved("\uf7e9".encode())
    assert (saved.encode(saved.text), saved.first_stray_line()) == ("\uf7e9".encode(), None)


def test_a_record_opens_and_doctor_names_the_line(box):
    box.add({RECORD: MIXED_RECORD})
    assert box.json("check", "yaml", "--stale-aware")["assertions"][0]["claim"] == "caf\uf7e9 → ok"
    assert "caf → ok" in box.write("a.py", "import yaml").context
    assert f"{RECORD} has a byte that is not UTF-8 on line 6" in box.run("doctor").stdout


def test_rewriting_a_record_keeps_the_bytes(box):
    box.use_python(*PACKAGES)
    box.add({RECORD: MIXED_RECORD, "p.py": python_proof("yaml", {"no": "assert yaml.safe_load('no') is False"})})
    box.run("mark-stale", "yaml")
    assert (box.root / RECORD).read_bytes() == MIXED_RECORD.replace(b"proven", b"stale")
    assert len(box.json("record", "yaml", "--assume", "more")["assertions"]) == 2
    assert b"caf\xe9 \xe2\x86\x92 ok" in (box.root / RECORD).read_bytes()
    assert box.json("record", "yaml", "--proof", "p.py")["state"] == "proven"
    assert (box.root / RECORD).read_bytes().endswith(b"---\nna\xefve\n")


@pytest.mark.parametrize("other", [b"plain", b"C:\\\\users"])
def test_a_config_opens_and_keeps_the_bytes(box, other):
    box.add({CONFIG: b'{\n  "other": "%s",\n  "name": "caf\xe9"\n}\n' % other})
    assert box.run("init", "--mode", "block").returncode == 0
    assert b'"name": "caf\xe9"' in (box.root / CONFIG).read_bytes()
    assert box.write("a.py", "import stripe").decision == "deny"
    assert f"{CONFIG} has a byte that is not UTF-8 on line 3" in box.run("doctor").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_receipt_of_the_first_release_holds_however_the_files_were_saved(box, encoding):
    claims = {"é": "pass", "€": "pass", "œ": "pass"}
    bound = ["# café", str(date.today()), sorted([claim, "pass", "", ""] for claim in claims), [], [None, None]]
    receipt = "sha256:" + hashlib.sha256(json.dumps(bound).encode()).hexdigest()
    proof = ".ll/learning-tests/proofs/test_yaml.py"
    path = box.record("yaml", claims, proof={"path": proof, "receipt": receipt})
    text = path.read_text().encode().decode("unicode_escape")
    box.add({path: text.encode(encoding), proof: "# café\n".encode(encoding)})
    assert box.json("check", "yaml")["state"] == "proven"
