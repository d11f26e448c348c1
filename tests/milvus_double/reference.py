"""What a valid FunctionChain computes, row by row.

A row is a dict with "$id", "$score" and columns, where None is null. Inputs are never changed.
"""

import math
from ctypes import c_float
from functools import reduce
from operator import add, mul

from pymilvus import FunctionChainStage as Stage

from . import trees

DISTANCES = {"L2", "HAMMING", "JACCARD"}


def f32(number):
    return c_float(number).value


def plain(value):
    kind = value.WhichOneof("value")
    if kind == "array_value":
        return [plain(item) for item in value.array_value.values]
    if kind == "object_value":
        return {key: plain(item) for key, item in value.object_value.fields.items()}
    return getattr(value, kind)


def params_of(message):
    return {key: plain(value) for key, value in message.params.items()}


def run_chain(chain, rows, models=None, query=0):
    """Apply a chain to the hits of the query with that index.

    `models` maps a file resource's name to UBJ bytes, and a provider's name to a
    callable(query, texts). A merge op is skipped: pass its result, from `merge`, as `rows`.
    """
    rows = [{**row, "$score": row["$score"] and f32(row["$score"])} for row in rows]
    for op in chain.ops:
        params = params_of(op)
        if op.op == "map":
            for row, value in zip(rows, evaluate(op.expr, rows, models, query), strict=True):
                row[op.outputs[0]] = None if value is None else f32(value)
        elif op.op == "sort":
            rows = sort(rows, *op.inputs, desc=params.get("desc", False))
        elif op.op == "limit":
            rows = rows[params.get("offset", 0) :][: params["limit"]]
    if chain.stage in (Stage.L0_RERANK, Stage.L1_RERANK):
        return sort(rows, "$score", desc=True)
    return rows


def sort(rows, key, tie_break="$id", *, desc):
    for column, reverse in ((tie_break, False), (key, desc)):
        known = [row for row in rows if row[column] is not None]
        known.sort(key=lambda row: row[column], reverse=reverse)
        rows = known + [row for row in rows if row[column] is None]
    return rows


def evaluate(expr, rows, models, query):
    params = params_of(expr)
    inputs = [[row[arg.column.name] for arg in expr.args] for row in rows]
    if expr.name == "xgboost":
        return trees.predict(models[params["model_resource"]], inputs, params.get("output"))
    if expr.name == "rerank_model":
        texts = [text or "" for (text,) in inputs]
        return models[params["provider"]](params["queries"][query], texts) if texts else []
    function = {"decay": decay, "num_combine": combine, "round_decimal": round_decimal}[expr.name]
    return [None if None in xs else function([float(x) for x in xs], params) for xs in inputs]


def decay(xs, params):
    if math.isnan(xs[0]):
        return math.nan
    scale, floor = float(params["scale"]), params.get("decay", 0.5)
    t = max(0.0, abs(xs[0] - params["origin"]) - params.get("offset", 0))
    if params["function"] == "exp":
        return math.exp(math.log(floor) / scale * t)
    if params["function"] == "gauss":
        return math.exp(t * t / (scale * scale / math.log(floor)))
    return max(floor, 1 - (1 - floor) / scale * t)


def combine(xs, params):
    mode = params.get("mode", "multiply")
    if any(map(math.isnan, xs)):
        return math.nan
    if mode == "weighted":
        xs = [weight * x for weight, x in zip(params["weights"], xs, strict=True)]
    # Not sum(), which compensates for rounding from Python 3.12 on.
    total = reduce({"multiply": mul, "max": max, "min": min}.get(mode, add), xs)
    return total / len(xs) if mode == "avg" else total


def round_decimal(xs, params):
    unit = 10.0 ** params["decimal"]
    return math.floor(xs[0] * unit + 0.5) / unit if math.isfinite(xs[0]) else xs[0]


def normalise(score, metric):
    if metric == "COSINE":
        return (1 + score) / 2
    angle = math.atan(score) / math.pi
    return {"IP": 0.5 + angle, "BM25": 2 * angle}.get(metric, 1 - 2 * angle)


def merge(op, lists, metrics):
    """Fuse the sub-searches' hits, each list best first and scored by its metric."""
    params = params_of(op)
    strategy, norm = params["strategy"], params.get("norm_score", False)
    weights = params.get("weights", [1] * len(lists))
    ascending = strategy != "rrf" and not norm and DISTANCES.issuperset(metrics)
    rows, terms = {}, {}
    for hits, metric, weight in zip(lists, metrics, weights, strict=True):
        for rank, hit in enumerate(hits, 1):
            score = f32(hit["$score"])
            if strategy == "rrf":
                score = weight / (params.get("k", 60) + rank)
            elif norm or (metric in DISTANCES and not ascending):
                score = normalise(score, metric)
            if strategy == "weighted":
                score = f32(weight) * f32(score)
            rows.setdefault(hit["$id"], dict(hit))
            terms.setdefault(hit["$id"], []).append(f32(score))
    for key, scores in terms.items():
        total = reduce(max if strategy == "max" else lambda a, b: f32(a + b), scores)
        rows[key]["$score"] = f32(total / len(scores)) if strategy == "avg" else total
    return sort(list(rows.values()), "$score", desc=not ascending)
