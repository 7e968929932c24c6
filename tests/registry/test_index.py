import os
import time

import pytest

from apiproof.registry import schema
from apiproof.registry.index import Registry
from apiproof.support.errors import OutOfTime, Undecided


def settle():
    """The cache keeps nothing that it read within a clock tick of its change."""
    time.sleep(0.03)


def statuses(box):
    return {record.target: record.status for record in Registry(str(box.root)).all()}


def test_only_a_changed_record_is_read_again(box, mocker):
    for number in range(5):
        box.record(f"p{number}")
    settle()
    statuses(box)
    parse = mocker.spy(schema, "parse")

    statuses(box)
    assert parse.call_count == 0

    box.record("p3", status="stale")
    settle()
    assert statuses(box)["p3"] == "stale"
    assert parse.call_count == 1


def test_a_change_that_keeps_the_size_and_the_time_is_noticed(box):
    path = box.record("aaa")
    settle()
    statuses(box)
    was = path.stat()
    path.write_text(path.read_text().replace("aaa", "bbb"))
    os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert list(statuses(box)) == ["bbb"]
    box.record("ccc")
    path.unlink()
    assert list(statuses(box)) == ["ccc"]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:50], lambda data: data.replace(b"ven", b"VEN")]
)
def test_a_damaged_cache_changes_no_answer(box, damage):
    box.record("httpx")
    settle()
    statuses(box)
    entries = list((box.home / "cache").iterdir())
    assert entries
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    assert statuses(box) == {"httpx": "proven"}


def test_what_cannot_be_read_is_named_and_harms_nothing(box):
    folder = box.record("httpx").parent
    box.add({folder / "a.md": "---\ntarget: [\n---\n", folder / "big.md": " " * 2_000_000, folder / "README.md": "Hi"})
    os.mkfifo(folder / "pipe.md")
    (folder / "loop.md").symlink_to("loop.md")
    registry = Registry(str(box.root))

    assert [record.target for record in registry.all()] == ["httpx"]
    assert [complaint.split()[0].split("/")[-1] for complaint in registry.unreadable()] == [
        "a.md",
        "big.md",
        "loop.md",
        "pipe.md",
    ]
    with pytest.raises(Undecided, match=r"big\.md is over the limit of 1 MB"):
        registry.find("big")


def test_an_accent_may_be_typed_either_way(box):
    box.record("caf\u00e9")
    assert Registry(str(box.root)).find("cafe\u0301").target == "caf\u00e9"


def test_look_up_is_by_target_and_then_by_file_name(box):
    box.record("C++")
    path = box.record("long target")
    path.rename(path.with_name("short.md"))
    registry = Registry(str(box.root))

    found = {name: registry.find(name) for name in ("LONG  target", "short", "short.md", "c++", "c", "C#", "../x")}

    assert {name: record and record.file for name, record in found.items()} == {
        "LONG  target": "short.md",
        "short": "short.md",
        "short.md": "short.md",
        "c++": "c.md",
        "c": "c.md",
        "C#": None,
        "../x": None,
    }


def test_an_index_that_runs_out_of_time_gets_further_each_time(box, mocker):
    for number in range(10):
        box.record(f"package{number}")
    settle()
    read_entry = Registry._read_entry
    read = []

    def four_at_a_time(registry, file, inputs):
        read.append(file)
        if len(read) % 5 == 0:
            raise OutOfTime("that took over 10 seconds")
        return read_entry(registry, file, inputs)

    mocker.patch.object(Registry, "_read_entry", four_at_a_time)
    for _ in range(2):
        with pytest.raises(OutOfTime, match="The next try goes on from there"):
            Registry(str(box.root))
    assert Registry(str(box.root)).knows("package9")
