import hashlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalcite.core.errors import InputError
from evalcite.core.recipe import Recipe
from evalcite.core.rule import obstacles
from evalcite.core.run import Labels, Record, Row, Run
from evalcite.core.scale import Scale
from evalcite.core.shared import shared_by

RECIPE = Recipe("offline", "d" * 64, {"pass": {"version": 1}}, "m1", "none", 42, served_model=("m1-0613",))
OTHER_VALUES = {
    "track": "probe",
    "dataset": "e" * 64,
    "scoring": {"pass": {"version": 2}},
    "model": "m2",
    "served_model": ("m1-0914",),
    "prompt": "v2",
    "seed": 43,
    "sampling": {"temperature": 1},
    "repeats": 2,
    "retries": 1,
    "timeout": 5,
    "params": {"k": 3},
}
SETUP = list(OTHER_VALUES)[3:]


def record(code="c", stamp="s", **changes):
    labels = Labels("offline", "none", f"demo-{stamp}")
    return Record(stamp, "2026-01-01T00:00:00Z", replace(RECIPE, **changes), labels, code, {"pass": Scale()})


@given(st.sets(st.sampled_from(list(OTHER_VALUES))), st.sets(st.sampled_from(SETUP)), st.booleans())
def test_exactly_the_unvaried_differences_are_named_in_both_directions(changed, vary, new_code):
    base, head = (
        record(),
        record("new" if new_code else "c", "later", **{key: OTHER_VALUES[key] for key in changed}),
    )
    expected = changed - vary - ({"served_model"} if "model" in vary else set())
    expected |= {"code"} if vary and new_code else set()
    assert set(obstacles(base, head, vary)) == set(obstacles(head, base, vary)) == expected


@pytest.mark.parametrize("field", ["track", "dataset", "scoring", "modle"])
def test_only_setup_fields_can_be_varied(field):
    with pytest.raises(InputError, match="cannot be varied"):
        obstacles(record(), record(), [field])


def test_a_served_model_counts_only_when_both_report_one():
    assert obstacles(record(), record(served_model=())) == []


def test_a_metric_on_one_side_only_is_no_obstacle():
    assert obstacles(record(), record(scoring={"pass": {"version": 1}, "mrr": {"version": 1}})) == []


def test_a_field_from_a_later_version_counts():
    later = replace(record(), recipe=Recipe.from_dict(RECIPE.as_dict() | {"tools": ["search"]}))
    assert obstacles(record(), later) == ["tools"]


def test_numbers_compare_by_value_but_true_is_not_one():
    assert obstacles(record(sampling={"t": 0}), record(sampling={"t": 0.0})) == []
    assert obstacles(record(params={"x": 1}), record(params={"x": True})) == ["params"]


def test_the_digest_has_the_documented_bytes():
    run = Run(record(), [Row("甲", {"pass": 1.0}, stratum="s"), Row("b", {"pass": 0.0}, error="timeout")])
    lines = (
        f'{{"code":"c","recipe":{{"dataset":"{"d" * 64}","model":"m1","params":{{}},"prompt":"none",'
        '"repeats":1,"retries":0,"sampling":{},"scoring":{"pass":{"version":1}},"seed":42,'
        '"served_model":"m1-0613","timeout":null,"track":"offline"}}\n'
        '["甲",0,"s","",false,{"pass":1}]\n["b",0,"","",true,{"pass":0}]\n'
    )
    assert run.digest == hashlib.sha256(lines.encode()).hexdigest()
    assert run.tag == f"[m=m1·p=none·d=demo-s+dddddddd·seed=42·run=s-{run.digest[:8]}]"


@pytest.mark.parametrize("field", ["stratum", "group", "case_hash"])
def test_a_case_that_was_moved_or_edited_is_not_shared(field):
    rows = [Row(case, {"pass": 1}, case_hash="h") for case in "ab"]
    shared = shared_by(Run(record(), rows), Run(record(), [rows[0], replace(rows[1], **{field: "x"})]))
    assert (shared.cases, shared.edited) == ({"a"}, ["b"])
