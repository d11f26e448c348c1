"""XGBoost models as a server's file resources."""

from typing import Any

from ntk_core._errors import ModelError
from ntk_core._milvus.connection import Connection
from ntk_core._rerank.boosters import load_booster, server_objections


def register_xgboost(client: Any, name: str, model: Any, bucket_path: str) -> None:
    """Check `model` against the server's rules, then register its uploaded copy as `name`.

    First upload the model, as .ubj, to Milvus's own bucket. `bucket_path` is its full key there,
    `rootPath` included. Query nodes take a few seconds to pick it up.
    """
    if objections := server_objections(load_booster(model)):
        raise ModelError(
            f"A Milvus server would refuse this model: {'; '.join(objections)}. Train it again "
            "within those rules, or run it here by naming it in the store's models=."
        )
    Connection(client).call("add_file_resource", name, bucket_path)
