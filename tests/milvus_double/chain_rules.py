"""Which FunctionChains the server accepts. No rule depends on the rows."""

import math

from pymilvus import DataType
from pymilvus import FunctionChainStage as Stage
from pymilvus.grpc_gen.schema_pb2 import FunctionChainStage

from . import trees
from .errors import require
from .reference import params_of
from .wire import NUMBERS

LEVELS = {Stage.L0_RERANK: "L0", Stage.L1_RERANK: "L1", Stage.L2_RERANK: "L2"}
READABLE = NUMBERS | {DataType.BOOL, DataType.VARCHAR}
PROVIDERS = {"vllm", "tei", "siliconflow", "cohere", "voyageai", "ali", "zilliz"}


def within(value, low=-math.inf, high=math.inf, types=(int, float)):
    return type(value) in types and math.isfinite(value) and low <= value <= high


def check_chains(chains, stages, collection, models, nq, legs=0):
    """`legs` is the number of sub-searches under a hybrid search's top-level chain."""
    seen = set()
    for i, chain in enumerate(chains):
        stage = FunctionChainStage.Name(chain.stage)
        require(chain.stage not in seen, f"function chain stage {stage} appears more than once")
        seen.add(chain.stage)
        where = f"function chain[{i}]"
        require(chain.stage in stages, f"{where} stage {stage} is not supported in search request")
        require(chain.ops, f"{where} must contain at least one op")
        merges = [op for op in chain.ops if op.op == "merge"]
        if legs:
            hybrid = "hybrid function chain"
            require(len(merges) == 1, f"{hybrid} must contain exactly one merge operator")
            require(chain.ops[0].op == "merge", f"{hybrid} merge operator must be first")
            check_merge(params_of(merges[0]), legs)
        else:
            require(not merges, "merge is not supported in ordinary search")
        check_ops(chain.ops[len(merges) :], LEVELS[chain.stage], collection, models, nq)


def check_merge(params, legs):
    strategy = params.get("strategy")
    extras = {"rrf": {"k", "weights"}, "weighted": {"weights", "norm_score"}}
    require(strategy in (*extras, "max", "sum", "avg"), f"unsupported merge strategy {strategy}")
    unknown = params.keys() - {"strategy"} - extras.get(strategy, {"norm_score"})
    require(not unknown, f"merge strategy {strategy} does not accept {sorted(unknown)}")
    k = params.get("k", 60)
    require(within(k) and 0 < k < 16384, "merge k should be in range (0, 16384)")
    weights = params.get("weights", [] if strategy == "weighted" else [1] * legs)
    require(len(weights) == legs, "merge needs one weight for each sub-search")
    require(all(within(w, 0, 1) for w in weights), "merge weights should be in range [0, 1]")


def check_ops(ops, level, collection, models, nq):
    types = {name: field.data_type for name, field in collection.fields.items()}
    types |= {"$id": types[collection.key], "$score": DataType.FLOAT}
    chain = f"{level} rerank function chain"
    for op in ops:
        allowed = ("map",) if level == "L0" else ("map", "sort", "limit")
        require(op.op in allowed, f'type "{op.op}" is not supported by {chain}')
        require(all(arg.HasField("column") for arg in op.expr.args), "arguments must be columns")
        columns = [arg.column.name for arg in op.expr.args]
        for name in [*op.inputs, *columns]:
            where = f'function chain input "{name}"'
            require(name in types, f"{where} is neither a previous output nor a collection field")
            require(types[name] in READABLE, f"{where} has an unsupported field type")
        if op.op == "sort":
            require(len(op.inputs) in (1, 2), "sort takes a key and at most one tie-break")
        elif op.op == "limit":
            params = params_of(op)
            require(within(params.get("limit"), 1, types=[int]), "limit must be positive")
            require(within(params.get("offset", 0), 0, types=[int]), "offset must be >= 0")
        else:
            require(len(op.outputs) == 1, "map takes one output")
            output = op.outputs[0]
            writable = output == "$score" or not output.startswith("$")
            require(writable, f'system output "{output}" is not writable by {chain}')
            check_expr(op.expr, [types[name] for name in columns], level, models, nq)
            types[output] = DataType.FLOAT


def check_expr(expr, inputs, level, models, nq):
    name, params = expr.name, params_of(expr)

    def need(condition, reason):
        require(condition, f"{name}: {reason}")

    only = {"xgboost": "L0", "rerank_model": "L2"}.get(name, level)
    require(level == only, f'function "{name}" does not support stage "{level}_rerank"')
    need(name == "rerank_model" or NUMBERS.issuperset(inputs), "columns must be numeric")
    if name == "decay":
        need(len(inputs) == 1, "expected 1 input column")
        need(params.get("function") in ("exp", "gauss", "linear"), "invalid function")
        need(within(params.get("origin")), "origin must be a number")
        need(within(params.get("scale")) and params["scale"] > 0, "scale must be > 0")
        need(within(params.get("offset", 0), 0), "offset must be >= 0")
        need(within(params.get("decay", 0.5), 0.001, 0.999), "decay must be in [0.001, 0.999]")
    elif name == "num_combine":
        mode, weights = params.get("mode", "multiply"), params.get("weights", [])
        need(len(inputs) >= 2, "expected at least 2 input columns")
        need(mode in ("sum", "multiply", "max", "min", "avg", "weighted"), "invalid mode")
        need(mode != "weighted" or len(weights) == len(inputs), "expected a weight per column")
        need(all(map(within, weights)), "weights must be finite numbers")
    elif name == "round_decimal":
        need(inputs == [DataType.FLOAT], "expected one float32 column")
        need(within(params.get("decimal"), 0, 6, [int]), "decimal must be in [0, 6]")
    elif name == "rerank_model":
        provider = params.get("provider")
        need(inputs == [DataType.VARCHAR], "expected one string column")
        need(len(params.get("queries", [])) == nq, f"expected {nq} queries, one per vector")
        need(provider in PROVIDERS, f"unknown rerank model provider {provider}")
        need(provider in models, f"provider {provider} is not configured")
    else:
        need(name == "xgboost", "unknown function")
        need(params.keys() <= {"model_resource", "output"}, "unknown parameter")
        need(params.get("output", "default") in ("default", "raw"), "invalid output")
        resource = params.get("model_resource")
        need(isinstance(models.get(resource), bytes), f'file resource "{resource}" not found')
        width = trees.load(models[resource]).num_features()
        need(len(inputs) == width, f"expected {width} feature columns, got {len(inputs)}")
