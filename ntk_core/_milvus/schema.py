"""The columns that both layouts share: making them, and finding them again."""

import hashlib
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pymilvus import DataType, MilvusClient

from ntk_core import _limits
from ntk_core._data.records import NEVER, Capacity
from ntk_core._errors import ConfigMismatchError, OptionError, show
from ntk_core._milvus.server_options import ServerOptions
from ntk_core._milvus.settings import (
    BUILD,
    IDENTITY,
    LAYOUT_VERSION,
    MAX_TERMS,
    VERSION,
    Settings,
    new_generation,
)

EXPIRY_COLUMN, WORDS_COLUMN, STAMP_COLUMN = "ntk_expiry", "ntk_words", "ntk_stamp"
_COLUMN_TYPES = {
    "int": DataType.INT64,
    "float": DataType.DOUBLE,
    "bool": DataType.BOOL,
    "str": DataType.VARCHAR,
    "datetime": DataType.INT64,
}
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,254}")
# Words of the expression language, and names that Milvus or ntk use.
_TAKEN = re.compile(
    r"and|or|not|in|like|is|null|true|false|exists|interval|iso|threshold|rowid|timestamp|distance"
    r"|entity|(ntk|array|json|st|match)_\w*|\w*_(match|terms)|random_sample|element_filter",
    re.IGNORECASE,
)


class ForeignCollectionError(ConfigMismatchError):
    """Another tool wrote the collection."""


def checked_name(name: Any, what: str) -> str:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise OptionError(
            f"{what} must be up to 255 ASCII letters, digits and underscores, and not start with "
            f"a digit; got {show(name)}."
        )
    return name


def helper_prefix(role: str, collection: str) -> str:
    """How the names of the collections and databases that serve `collection` begin."""
    return f"ntk_{role}_{hashlib.sha256(collection.encode()).hexdigest()[:16]}_"


@dataclass(frozen=True)
class Names:
    id: str = "id"
    vector: str = "embedding"
    content: str = "content"
    metadata: str = "metadata"
    terms: str = "needtoknow_terms"


@dataclass(frozen=True)
class Blueprint:
    """All that is decided when a collection is made."""

    dim: int
    settings: Settings
    metric: str = "COSINE"
    text_search: bool = True
    servers_bm25: bool = False
    """On a server, leave keyword search to it, as the `needtoknow` library does."""
    names: Names = field(default_factory=Names)
    capacity: Capacity = field(default_factory=Capacity)
    term_bytes: int = _limits.TERM_BYTES
    server: ServerOptions = field(default_factory=ServerOptions)
    notes: Mapping[str, str] = field(default_factory=dict)

    def properties(self) -> dict[str, str]:
        generation = self.settings.generation or new_generation(is_a_change=False)
        return {
            **replace(self.settings, generation=generation).to_properties(),
            VERSION: str(LAYOUT_VERSION),
            IDENTITY: uuid.uuid4().hex,
            MAX_TERMS: str(self.capacity.terms),
            **self.notes,
        }

    def shared_columns(self, **content_options: Any) -> Any:
        names, capacity = self.names, self.capacity
        schema = MilvusClient.create_schema(auto_id=False, enable_dynamic_field=False)
        schema.add_field(names.id, DataType.VARCHAR, is_primary=True, max_length=capacity.id)
        schema.add_field(names.vector, DataType.FLOAT_VECTOR, dim=self.dim)
        schema.add_field(
            names.content, DataType.VARCHAR, max_length=capacity.text, **content_options
        )
        schema.add_field(names.metadata, DataType.JSON)
        schema.add_field(EXPIRY_COLUMN, DataType.INT64, default_value=NEVER)
        for name, declared in self.settings.fields.items():
            # Any other field is read from the metadata, like one that is declared later.
            usable = _NAME.fullmatch(name) and not _TAKEN.fullmatch(name)
            if usable and name not in vars(names).values():
                length = {"max_length": _limits.TEXT_BYTES} if declared.kind == "str" else {}
                kind = _COLUMN_TYPES[declared.kind]
                schema.add_field(name, kind, nullable=declared.optional, **length)
        return schema


class Description:
    """What Milvus says about a collection."""

    def __init__(self, name: str, described: Mapping[str, Any]) -> None:
        self.name = name
        self.properties: Mapping[str, str] = described.get("properties") or {}
        self.columns: dict[str, Any] = {column["name"]: column for column in described["fields"]}
        self.functions: list[Any] = described.get("functions") or []
        self.is_strong = described.get("consistency_level", 0) in (0, "Strong")
        self.real_name: str = described.get("collection_name") or name
        marks = (self.properties.get(key) for key in (IDENTITY, BUILD))
        self.identity = (described.get("collection_id"), *marks)
        version = self.properties.get(VERSION, "1")
        if not version.isdigit() or int(version) > LAYOUT_VERSION:
            raise ConfigMismatchError(
                f"Collection {name!r} has layout version {version}, and this ntk reads up to "
                f"{LAYOUT_VERSION}. Upgrade ntk."
            )
        self.version = int(version)

    def first(self, kind: Any, *, primary: bool = False) -> str:
        for name, column in self.columns.items():
            if column["type"] == kind and bool(column.get("is_primary")) == primary:
                return name
        raise self.foreign()

    def names(self, terms: str) -> Names:
        return Names(
            self.first(DataType.VARCHAR, primary=True),
            self.first(DataType.FLOAT_VECTOR),
            self.first(DataType.VARCHAR),
            self.first(DataType.JSON),
            terms,
        )

    def size(self, column: str, parameter: str) -> int:
        return int(self.columns[column]["params"][parameter])

    def foreign(self) -> ForeignCollectionError:
        return ForeignCollectionError(
            f"Collection {self.name!r} does not have ntk's layout, and is left untouched. Use "
            "another collection_name, or bring its rows over with copy_collection()."
        )
