"""Random valid chains, and rows for them to rank."""

import random

from hypothesis import strategies as st
from pymilvus.function_chain import col, fn

from tests.support import chain, doc

FIELDS = {"n": int, "x": float, "gap": float | None, "s": str}
_rng = random.Random(0)
ROWS = {
    f"{i:02}": {
        "n": _rng.randrange(-3, 9),
        "x": _rng.uniform(-2, 2),
        "gap": _rng.choice([None, 0.5, 4.25]),
        "s": _rng.choice("abc"),
    }
    for i in range(24)
}


def fill(store):
    store.add_documents(
        [doc(id, f"pay {int(id) % 5} {'word ' * (int(id) % 4)}", **row) for id, row in ROWS.items()]
    )
    return store


@st.composite
def _expressions(draw, numbers, computed, as_lite_has_them):
    kind = draw(st.sampled_from(["decay", "combine", *["round"] * (not as_lite_has_them)]))
    if kind == "round":
        return fn.round_decimal(
            col(draw(st.sampled_from(computed))), decimal=draw(st.integers(0, 6))
        )
    if kind == "decay":
        return fn.decay(
            col(draw(st.sampled_from(numbers))),
            function=draw(st.sampled_from(["exp", "gauss", *["linear"] * (not as_lite_has_them)])),
            origin=draw(st.integers(-2, 5)),
            scale=draw(st.sampled_from([0.5, 3, 10])),
            offset=draw(st.sampled_from([0, 1.5])),
            decay=draw(st.sampled_from([0.001, 0.5, 0.999])),
        )
    columns = [
        col(name) for name in draw(st.lists(st.sampled_from(numbers), min_size=2, max_size=3))
    ]
    mode = draw(st.sampled_from(["sum", "multiply", "max", "min", "avg", "weighted"]))
    weights = (
        [draw(st.sampled_from([-1, 0, 0.3, 2])) for _ in columns] if mode == "weighted" else None
    )
    return fn.num_combine(*columns, mode=mode, weights=weights)


@st.composite
def _stage(draw, level, merging, as_lite_has_them):
    stage, computed = chain(level), ["$score"]
    # A null score has no meaning before the last stage.
    fields = ["n", "x", *["gap"] * (level == "L2" and not as_lite_has_them)]
    if merging and level == "L2" and draw(st.booleans()):
        strategy = draw(st.sampled_from(["rrf", "weighted", "max", "sum", "avg"]))
        tuning = (
            {"k": draw(st.sampled_from([1, 60]))}
            if strategy == "rrf"
            else {"norm_score": draw(st.booleans())}
        )
        stage.merge(
            strategy, weights=[0.25, 1] if strategy in ("rrf", "weighted") else None, **tuning
        )
    ops = ["map"] if level == "L0" or as_lite_has_them else ["map", "map", "sort", "limit"]
    for op in draw(st.lists(st.sampled_from(ops), min_size=1, max_size=4)):
        if op == "map":
            expression = draw(_expressions([*fields, *computed], computed, as_lite_has_them))
            computed.append(draw(st.sampled_from(["$score", "a", "b"])))
            stage.map(computed[-1], expression)
        elif op == "sort":
            keys = st.sampled_from([*fields, *computed, "s", "$id"])
            stage.sort(draw(keys), draw(st.booleans()), draw(st.none() | keys))
        else:
            stage.limit(draw(st.integers(1, 30)), draw(st.integers(0, 3)))
    return stage


@st.composite
def chains(draw, merging, as_lite_has_them=False):
    choices = [["L2"], ["L2"], ["L0"], ["L1"], ["L0", "L2"], ["L0", "L1", "L2"]]
    levels = ["L2"] if as_lite_has_them else draw(st.sampled_from(choices))
    return [draw(_stage(level, merging, as_lite_has_them)) for level in levels]
