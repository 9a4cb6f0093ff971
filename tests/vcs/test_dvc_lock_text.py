"""An entry that is put into dvc.lock as text gives the bytes that DVC would have written."""

import pytest
from dvc.utils.serialize import dumps_yaml

from evalcite.vcs.dvc_lock_text import with_entry

SHARED = {"a": 1}
STAGES = {
    "freeze": {"cmd": "one\n\n  two:\n", "outs": [{"path": "x " * 80, "md5": "1"}]},
    "plan@轨道": {"cmd": "plan", "params": {"params.yaml": {"text": "long words " * 30}}},
    "anchored": {"cmd": "a", "params": {"params.yaml": {"x": SHARED, "y": SHARED}}},
}


def lock(stages, **more):
    return dumps_yaml({"schema": "2.0", "stages": stages, **more}).encode()


@pytest.mark.parametrize("name", ["freeze", "plan@轨道", "plan"])
def test_it_replaces_an_entry_in_its_place_or_adds_one(name):
    entry = {name: {"cmd": "new"}}
    assert with_entry(lock(STAGES), lock(entry)) == lock(STAGES | entry)


@pytest.mark.parametrize(
    ("before", "entry"),
    [
        (lock(STAGES), {"anchored": {"cmd": "b"}}),
        (lock({"a": {"cmd": "a"}}), {"b": STAGES["anchored"]}),
        (lock(STAGES).replace(b"\n", b"\r\n"), {"b": {"cmd": "b"}}),
        (lock(STAGES).rstrip(), {"b": {"cmd": "b"}}),
        (lock(STAGES, datasets=[{"name": "d"}]), {"b": {"cmd": "b"}}),
        (lock(STAGES).replace(b"  freeze:", b'  "freeze":'), {"freeze": {"cmd": "b"}}),
    ],
    ids=["old anchor", "new anchor", "CRLF", "no last newline", "datasets", "quoted name"],
)
def test_anything_unusual_is_left_to_dvc(before, entry):
    assert with_entry(before, lock(entry)) is None
