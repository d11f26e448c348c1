"""XGBoost models: loading them, and what a Milvus server requires of them."""

import json
import os
import sys
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from ntk_core._errors import ModelError, needs_extra

_SERVER_OBJECTIVES = ("reg:squarederror", "binary:logistic")
_loading = threading.Lock()


def is_booster(model: object) -> bool:
    # Whoever holds a Booster has imported xgboost; nobody else should pay for that.
    xgboost = sys.modules.get("xgboost")
    return xgboost is not None and isinstance(model, xgboost.Booster)


def load_booster(model: Any) -> Any:
    """A Booster as it is, or the model that is in a file now."""
    if is_booster(model):
        return model
    try:
        status = os.stat(model)
        with _loading:
            return _read(os.fspath(model), (status.st_ino, status.st_size, status.st_ctime_ns))
    except OSError as error:
        raise ModelError(f"Cannot read the XGBoost model {model}: {error.strerror}.") from None


@lru_cache(maxsize=16)
def _read(path: str, version: object) -> Any:
    with needs_extra("xgboost"):
        import xgboost
    content = Path(path).read_bytes()
    problem = f"{path} is not an XGBoost model. Save one with booster.save_model('model.ubj')."
    if not content.startswith(b"{"):  # xgboost aborts the process on an empty buffer
        raise ModelError(problem)
    try:
        return xgboost.Booster(model_file=bytearray(content))
    except ValueError as error:
        raise ModelError(problem) from error


def server_objections(booster: Any) -> list[str]:
    """Why a Milvus 3.0 server would refuse this model. Empty if it would take it."""
    learner = json.loads(booster.save_raw("json"))["learner"]
    kind, shape = learner["gradient_booster"]["name"], learner["learner_model_param"]
    objections = []
    if (objective := learner["objective"]["name"]) not in _SERVER_OBJECTIVES:
        objections.append(f"its objective is {objective}, not {' or '.join(_SERVER_OBJECTIVES)}")
    if int(shape["num_class"]) > 1 or int(shape["num_target"]) > 1:
        objections.append("it has more than one output")
    if kind != "gbtree" or "weight_drop" in learner["gradient_booster"].get("model", {}):
        return [*objections, "its booster is not gbtree"]
    model = learner["gradient_booster"]["model"]
    if int(model["gbtree_model_param"]["num_parallel_tree"]) != 1:
        objections.append("num_parallel_tree is not 1")
    if any(any(tree["split_type"]) for tree in model["trees"]):
        objections.append("it has categorical splits")
    return objections
