import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.metrics import built_in
from evalcite.scoring.response import Response
from evalcite.scoring.rules import Rules
from support.retrieval import MEASURES, ir_scores

CHUNKS = st.sampled_from("abcdefghijklmn")


@given(
    st.dictionaries(CHUNKS, st.integers(0, 3), min_size=1).filter(lambda gold: any(gold.values())),
    st.lists(CHUNKS, unique=True, min_size=1),
)
def test_ranking_metrics_equal_ir_measures(gold, retrieved):
    examiner = Examiner({name: built_in(name, Rules()) for name in MEASURES}, Rules(), ())
    ours = examiner.score(Case("q", "q", gold=gold), Response(retrieved=retrieved)).scores
    assert ours == pytest.approx(ir_scores({"q": gold}, {"q": retrieved}), abs=1e-9)
