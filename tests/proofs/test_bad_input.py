import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ntk_core import InputError, boost, chain_to_dict, freshness
from tests.support import BOB, BOBS, chain, ids

WORDS = """$eq $ne $gt $lte $in $nin $all $exists $contains $and $or $not $id year
published_at source
$hybrid $vector $vectorize $lexical $binary limit hybridLimits rerankOn rerankQuery includeScores
rerankCandidateLimit map sort merge decay num_combine round_decimal xgboost rerank_model $score L0
rrf weighted content 2026-01-01 0001-01-01T00:00+09:00 9999-12-31T23:59:59-09:00""".split()  # noqa: SIM905
ODD = [
    10**400,
    -(2**63),
    "\ud800",
    b"x",
    np.arange(2),
    np.float32("nan"),
    np.array(1),
    1e308,
    object,
    (),
]
KEYS = st.sampled_from(WORDS) | st.text(max_size=2) | st.integers(0, 1)
JUNK = st.recursive(
    KEYS | st.none() | st.booleans() | st.floats() | st.integers(-2, 200) | st.sampled_from(ODD),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=6,
)
VALID = {
    "filter": {
        "$or": [
            {"year": {"$gte": 1, "$in": [2020]}},
            {"published_at": {"$lt": 9, "$ne": 1}},
            {"$id": "a", "source": {"$contains": "a"}},
        ]
    },
    "sort": {"$hybrid": {"$vectorize": "pay", "$lexical": "pay"}},
    "options": {"limit": 3, "hybridLimits": {"$vector": 5, "$lexical": 5}, "rerankQuery": "q"},
    "rerank": chain_to_dict(
        chain().merge("rrf", weights=[1, 1]).limit(9)
        | freshness("published_at")
        | boost("year", full_at=1)
    ),
}


@st.composite
def damaged(draw, value):
    """Something valid with junk in one place, which gets further than junk alone."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 5)) == 0:
        return draw(JUNK)
    place = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[place] = draw(damaged(value[place]))
    return copy


@pytest.mark.on("lite", "3.0.3")
@pytest.mark.parametrize("part", VALID)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_nothing_but_an_input_error_comes_out_of_a_parser(store, part):
    @settings(max_examples=400)
    @given(damaged(VALID[part]))
    def check(junk):
        command = {**VALID, part: junk}
        rerank = command.pop("rerank")
        with suppress(InputError):
            assert set(ids(store.find_and_rerank(command, BOB, rerank))) <= BOBS

    check()


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_past_each_limit_the_refusal_is_quick_and_small(tmp_path):
    command = [sys.executable, "-m", "tests.proofs.past_the_limits", str(tmp_path / "a.db")]
    done = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=200
    )
    assert done.stdout == "14 refused\n", done.stderr
