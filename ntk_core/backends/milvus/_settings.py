"""What a collection remembers, in its properties."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ntk_core._checks import one_of
from ntk_core._data.fields import Field, Fields
from ntk_core._errors import ConfigMismatchError

LAYOUT_VERSION = 1
VERSION, SETTINGS, IDENTITY, COPY = "ntk.layout_version", "ntk.settings", "ntk.id", "ntk.copy"

Analyzer: TypeAlias = str | dict[str, Any]
# The stemmers that Milvus and Snowball have in common.
LANGUAGES = (
    *("arabic", "danish", "dutch", "english", "finnish", "french", "german", "greek", "hungarian"),
    *("italian", "norwegian", "portuguese", "romanian", "russian", "spanish", "swedish", "tamil"),
    "turkish",
)
DEFAULT_ANALYZER = "english"


def parse_analyzer(given: Any) -> Analyzer | None:
    """A name, or a Milvus server's own analyzer parameters."""
    if given is None or isinstance(given, Mapping):
        return None if given is None else dict(given)
    return one_of(given, "analyzer", ("standard", "chinese", *LANGUAGES))


@dataclass(frozen=True)
class Settings:
    """None stands for "not said"."""

    authorizer: str | None = None
    analyzer: Analyzer | None = None
    fields: Fields = field(default_factory=dict)
    access_keys: tuple[str, ...] = ()

    @classmethod
    def from_properties(cls, properties: Mapping[str, str]) -> "Settings":
        saved = json.loads(properties.get(SETTINGS, "{}"))
        fields = {name: Field(*spec) for name, spec in saved.get("fields", {}).items()}
        return cls(
            saved.get("authorizer"),
            saved.get("analyzer"),
            fields,
            tuple(saved.get("access_keys", ())),
        )

    def to_properties(self) -> dict[str, str]:
        fields = {name: [spec.kind, spec.optional] for name, spec in self.fields.items()}
        saved: dict[str, Any] = {
            "authorizer": self.authorizer,
            "analyzer": self.analyzer,
            "fields": fields,
        }
        saved["access_keys"] = list(self.access_keys)
        return {VERSION: str(LAYOUT_VERSION), SETTINGS: json.dumps(saved)}

    def joined(self, wanted: "Settings", collection: str) -> "Settings":
        """These remembered settings plus what `wanted` adds. It may contradict none of them."""
        fresh_start = "Leave it out to use what is remembered, or use a new collection."
        remembered_fields = (
            (f"field {name!r}", self.fields.get(name), spec, fresh_start)
            for name, spec in wanted.fields.items()
        )
        switch = "Pass that authorizer; to switch on purpose, then call change_authorizer()."
        for what, remembered, asked, fix in (
            ("authorizer", self.authorizer, wanted.authorizer, switch),
            ("analyzer", self.analyzer, wanted.analyzer, fresh_start),
            *remembered_fields,
        ):
            if remembered is not None and asked is not None and remembered != asked:
                raise ConfigMismatchError(
                    f"Collection {collection!r} remembers its {what} as {remembered}, but is "
                    f"being used with {asked}. {fix}"
                )
        authorizer = self.authorizer or wanted.authorizer
        return Settings(
            authorizer,
            self.analyzer,
            {**self.fields, **wanted.fields},
            wanted.access_keys or self.access_keys,
        )
