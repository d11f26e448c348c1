"""The XGBoost models that Milvus can evaluate."""

import json
from functools import lru_cache

import numpy as np

from .errors import SEGCORE, Refusal, require


@lru_cache(maxsize=16)
def load(data):
    import xgboost  # Slow to import, and most tests never need it.

    # The library reads JSON too. In UBJ, the first key starts with the type of its length.
    is_ubj = data[:2] in (b"{i", b"{U", b"{I", b"{l", b"{L")
    require(is_ubj, "xgboost: failed to parse UBJ model", SEGCORE)
    try:
        booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(data))
    except (ValueError, MemoryError) as error:
        raise Refusal("xgboost: failed to parse UBJ model", SEGCORE) from error
    learner = json.loads(booster.save_raw("json"))["learner"]
    forest, shape = learner["gradient_booster"], learner["learner_model_param"]

    def supported(condition, what):
        require(condition, f"xgboost: unsupported {what}", SEGCORE)

    objective = learner["objective"]["name"]
    supported(objective in ("reg:squarederror", "binary:logistic"), f"objective '{objective}'")
    supported(forest["name"] == "gbtree", f"booster '{forest['name']}'")
    model = forest["model"]
    supported(model["gbtree_model_param"]["num_parallel_tree"] == "1", "num_parallel_tree")
    supported(int(shape["num_class"]) <= 1 and int(shape["num_target"]) <= 1, "multiple outputs")
    supported(not any(any(tree["split_type"]) for tree in model["trees"]), "categorical split")
    return booster


def predict(data, features, output):
    if not features:
        return []
    matrix = np.array(features, np.float32)  # None becomes NaN, which takes the default branch.
    kind = "margin" if output == "raw" else "value"
    booster = load(bytes(data))
    return booster.inplace_predict(matrix, predict_type=kind, validate_features=False).tolist()
