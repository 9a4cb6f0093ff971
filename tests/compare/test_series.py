"""Whatever the history, a delta is only between comparable runs on one line of commits."""

from dataclasses import replace
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from evalcite.compare.series import places
from evalcite.core.rule import obstacles
from support.gates import make_run

RECORD = make_run([1]).record
RECIPES = st.fixed_dictionaries(
    {"seed": st.integers(0, 1), "served_model": st.sampled_from([(), ("a",), ("b",)])}
)
COMMITS = st.lists(
    st.tuples(st.lists(st.integers(0, 9), min_size=1, max_size=2), st.none() | RECIPES), max_size=10
)


@given(COMMITS)
def test_a_series_holds_only_comparable_runs_and_each_follows_an_ancestor(commits):
    ancestry, ancestors, runs = {}, {}, []
    for number, (picks, fields) in enumerate(commits):
        commit, parents = str(number), [str(pick % number) for pick in picks if number]
        ancestry[commit], ancestors[commit] = parents, set(parents).union(*map(ancestors.get, parents))
        if fields:
            runs.insert(0, (commit, replace(RECORD, recipe=replace(RECORD.recipe, **fields))))
    placed = list(zip(runs, places(runs, ancestry), strict=True))
    for ((_, one), here), ((_, other), there) in combinations(placed, 2):
        assert here.series != there.series or not obstacles(one, other)
    for (commit, _), place in placed:
        if place.previous is None:
            assert ancestors[commit].isdisjoint(dict(runs))
        else:
            (earlier, _), before = placed[place.previous]
            assert earlier in ancestors[commit]
            assert bool(place.differs) == (before.series != place.series)
