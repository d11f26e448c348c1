"""Random metadata, and random filters over it."""

from datetime import date, datetime

from hypothesis import find, settings
from hypothesis import strategies as st

FIELDS = {"n": int, "x": float | None, "at": datetime | None, "s": str | None}
TEXTS = st.sampled_from(["a", "ab", "B", "", "it's", 'q"\\', "5%_", "1"])
NUMBERS = st.sampled_from([-1, 0, 1, 2, 2.0, 2.5, -1e-7, 10**15])
TIMES = st.sampled_from(
    [
        "2026-01-01",
        "2026-01-01T02:00:00+02:00",
        date(2026, 1, 2),
        datetime(2026, 1, 1, 0, 0, 0, 500_000),
        1_767_225_600,
    ]
)
SCALARS = TEXTS | NUMBERS | st.booleans()
ANYTHING = SCALARS | st.none() | st.lists(SCALARS, max_size=3) | TIMES | st.just({"a": 1})

METADATA = st.fixed_dictionaries(
    {"n": st.integers(-1, 3)},
    optional={"x": NUMBERS, "at": TIMES, "s": TEXTS, "free": ANYTHING, 'odd "key': ANYTHING},
)


def _conditions(key, values, ordered):
    def with_ops(ops, operands):
        return st.builds(lambda op, value: {key: {op: value}}, st.sampled_from(ops), operands)

    return st.one_of(
        with_ops(["$eq", "$ne", "$contains"], values),
        with_ops(["$gt", "$gte", "$lt", "$lte"], ordered),
        with_ops(["$in", "$nin", "$all"], st.lists(values, max_size=3)),
        with_ops(["$exists"], st.booleans()),
    )


def _joined(inner):
    lists = st.lists(inner, min_size=1, max_size=3)
    return st.one_of(
        st.fixed_dictionaries({op: part})
        for op, part in [("$and", lists), ("$or", lists), ("$not", inner)]
    )


_DECLARED = {"n": NUMBERS, "x": NUMBERS, "at": TIMES, "s": TEXTS}
_CONDITIONS = st.one_of(
    *(_conditions(key, kind, kind) for key, kind in _DECLARED.items()),
    *(_conditions(key, SCALARS | TIMES, TEXTS | NUMBERS | TIMES) for key in ("free", 'odd "key')),
)
FILTERS = st.recursive(_CONDITIONS, _joined, max_leaves=5)


def some_metadata(count):
    """The same varied rows on every run."""
    rows = []
    find(
        METADATA,
        lambda row: rows.append(row) or len(rows) >= count,
        settings=settings(max_examples=9 * count, phases=["generate"]),
    )
    return rows[:count]
