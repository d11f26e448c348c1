"""What a collection remembers, in its properties."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from ntk_core import _limits
from ntk_core._checks import is_many, is_text, number, one_of
from ntk_core._data.fields import Field, Fields
from ntk_core._errors import ConfigMismatchError, OptionError, show

LAYOUT_VERSION = 2
VERSION, SETTINGS, IDENTITY, COPY = "ntk.layout_version", "ntk.settings", "ntk.id", "ntk.copy"
COMPANION, BUILD, MAX_TERMS = "ntk.companion", "ntk.build", "ntk.max_terms"
# What changes has a property to itself, so that writing one setting cannot undo another.
_AUTHORIZER, _MODEL = "ntk.authorizer", "ntk.embedding"
_SOURCE_KEY, _PERMISSIONS_FROM = "ntk.source_key.", "ntk.permissions_from"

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


def parse_searchable(given: Any) -> dict[str, float] | None:
    """One key, several, or a dict of their weights."""
    if given is None:
        return None
    if not isinstance(given, Mapping):
        given = dict.fromkeys(given if is_many(given) else [given], 1)
    _limits.at_most(_limits.FIELDS, len(given), "Keys in searchable")
    for key in given:
        if not (is_text(key) and key):
            raise OptionError(f'searchable takes keys, as in {{"title": 2}}; got {show(key)}.')
    return {key: number(given[key], f"The weight of {key!r}", 0.01, 100) for key in sorted(given)}


def new_generation(*, is_a_change: bool) -> str:
    return ("changed-" if is_a_change else "") + uuid.uuid4().hex[:12]


@dataclass(frozen=True)
class Settings:
    """None stands for "not said"."""

    authorizer: str | None = None
    """Its kind."""
    access_keys: tuple[str, ...] = ()
    tenant_keys: tuple[str, ...] = ()
    generation: str | None = None
    """New with each `change_authorizer`, since two functions may be of one kind."""
    is_exact: bool = field(default=False, compare=False)
    """Whether the kind says all there is to say about the authorizer. Not remembered."""
    analyzer: Analyzer | None = None
    searchable: Mapping[str, float] | None = None
    fields: Fields = field(default_factory=dict)
    embedding: str | None = None
    source_keys: Mapping[str, str] = field(default_factory=dict)
    """From a framework's own key for a source to the key that its stores use here."""
    needs_permissions_from: bool = False

    @classmethod
    def from_properties(cls, properties: Mapping[str, str]) -> "Settings":
        saved = json.loads(properties.get(SETTINGS, "{}"))
        saved |= json.loads(properties.get(_AUTHORIZER, "{}"))
        return cls(
            authorizer=saved.get("authorizer"),
            access_keys=tuple(saved.get("access_keys", ())),
            tenant_keys=tuple(saved.get("tenant_keys", ())),
            generation=saved.get("generation", ""),
            analyzer=saved.get("analyzer"),
            searchable=saved.get("searchable") or {},
            fields={name: Field(*spec) for name, spec in saved.get("fields", {}).items()},
            embedding=properties.get(_MODEL),
            source_keys={
                name.removeprefix(_SOURCE_KEY): key
                for name, key in properties.items()
                if name.startswith(_SOURCE_KEY)
            },
            needs_permissions_from=_PERMISSIONS_FROM in properties,
        )

    def to_properties(self, version: int = LAYOUT_VERSION) -> dict[str, str]:
        fields = {name: [spec.kind, spec.optional] for name, spec in self.fields.items()}
        general: dict[str, Any] = {"analyzer": self.analyzer, "fields": fields}
        general |= {"searchable": dict(self.searchable)} if self.searchable else {}
        names = ("authorizer", "access_keys", "tenant_keys", "generation")
        access = {name: getattr(self, name) for name in names}
        properties = {_SOURCE_KEY + name: key for name, key in self.source_keys.items()}
        if version == 1:  # where ntk 0.1 looks for the authorizer
            properties[SETTINGS] = json.dumps(general | access)
        else:
            properties |= {SETTINGS: json.dumps(general), _AUTHORIZER: json.dumps(access)}
        if self.embedding is not None:
            properties[_MODEL] = self.embedding
        if self.needs_permissions_from:
            properties[_PERMISSIONS_FROM] = "true"
        return properties

    def joined(self, wanted: "Settings", collection: str) -> "Settings":
        """These remembered settings plus what `wanted` adds. It may contradict none of them."""
        self._refuse_contradictions(wanted, collection)
        access = wanted if wanted.authorizer else self
        return replace(
            self,
            authorizer=access.authorizer,
            access_keys=access.access_keys,
            tenant_keys=access.tenant_keys,
            fields={**self.fields, **wanted.fields},
            embedding=self.embedding or wanted.embedding,
            source_keys={**self.source_keys, **wanted.source_keys},
            needs_permissions_from=self.needs_permissions_from or wanted.needs_permissions_from,
        )

    def is_safe_to_forget(self, remembered: "Settings") -> bool:
        """Whether no other writer could get permissions wrong, knowing only what is remembered."""
        new_keys = self.source_keys.items() - remembered.source_keys.items()
        return (
            self.authorizer == remembered.authorizer
            and self.needs_permissions_from == remembered.needs_permissions_from
            and all(usual == used for usual, used in new_keys)
        )

    def _refuse_contradictions(self, wanted: "Settings", collection: str) -> None:
        afresh = "Leave it out to use what is remembered, or use a new collection."
        by_copy = "Leave it out to use what is remembered, or change it with copy_collection()."
        switch = "Pass that authorizer; to switch on purpose, then call change_authorizer()."
        alias = f"If the two are one model, say so with embedding_name={self.embedding!r}."
        keys = wanted.source_keys.items()
        for what, remembered, asked, fix in (
            ("authorizer", self.authorizer, wanted.authorizer, switch),
            ("analyzer", self.analyzer, wanted.analyzer, by_copy),
            ("searchable", self.searchable, wanted.searchable, by_copy),
            ("embedding model", self.embedding, wanted.embedding, alias),
            *(("source_key", self.source_keys.get(name), key, afresh) for name, key in keys),
            *((f"field {n!r}", self.fields.get(n), f, afresh) for n, f in wanted.fields.items()),
        ):
            if remembered is not None and asked is not None and remembered != asked:
                raise ConfigMismatchError(
                    f"Collection {collection!r} remembers its {what} as {remembered}, but is "
                    f"being used with {asked}. {fix}"
                )
        if wanted.authorizer and not wanted.is_exact and not self._is_generation(wanted.generation):
            raise ConfigMismatchError(
                f"The authorizer of collection {collection!r} has been changed since this store "
                "or view was made. Make it again, with the new authorizer."
            )

    def _is_generation(self, known: str | None) -> bool:
        if known == "":  # its user was there before the collection, and before any change
            return not (self.generation or "").startswith("changed-")
        return known in (None, self.generation)


def analyzer_name(analyzer: Analyzer | None) -> str:
    """The name of our own analyzer that does what this does."""
    if not isinstance(analyzer, dict):
        return analyzer or DEFAULT_ANALYZER
    if analyzer not in [{"type": name} for name in ("standard", "english", "chinese")]:
        raise OptionError(
            'Custom analyzers need a Milvus server. On Lite, pass "standard" or a language\'s name.'
        )
    return str(analyzer["type"])
