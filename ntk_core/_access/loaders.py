"""Permissions as document loaders write them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ntk_core._checks import is_many

# LangChain's SharePoint and Google Drive loaders: users and groups in one list.
_IDENTITIES = "authorized_identities"
# LlamaIndex's SharePoint reader: two lists for each kind of identity in Microsoft Graph.
_GRAPH_KINDS = (
    "user",
    "group",
    "siteUser",
    "siteGroup",
    "sharePointGroup",
    "application",
    "device",
)
_SHAREPOINT = frozenset(
    f"allowed_{kind}_{what}" for kind in _GRAPH_KINDS for what in ("ids", "display_names")
)
LOADER_KEYS = _SHAREPOINT | {_IDENTITIES}

_WORDS = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+")
_TELLING_WORDS = {
    *("acl", "acls", "allowlist", "blacklist", "blocklist", "denylist", "entitlements", "grantees"),
    *("permission", "permissions", "perms", "principals", "readers", "viewers", "whitelist"),
}
_TELLING_STARTS = {"allow", "allowed", "authorised", "authorized", "denied", "deny", "permitted"}
_TELLING_NAMES = re.compile(
    r"access(control|group|level|list|right|role|user)?s?|(security|read)(group|role|user)s"
    r"|(group|role)(id)?s|canread|canview|readaccess|restrictedto|sharedwith|visibleto"
)


def loaders_lists(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """A loader's keys as our allow lists. If they name nobody that we can match, nobody reads."""
    if _IDENTITIES in metadata:
        names = _named(metadata[_IDENTITIES])
        return {"allowed_users": names, "allowed_groups": names}
    if _SHAREPOINT.isdisjoint(metadata):
        return {}
    return {
        "allowed_users": _named(metadata.get("allowed_user_ids")),
        "allowed_groups": _named(metadata.get("allowed_group_ids")),
    }


def _named(value: Any) -> Any:
    """The loaders give None for a share that has no address or id, such as a link."""
    if is_many(value):
        return [name for name in value if name is not None]
    return [] if value is None else value


def lookalike_in(metadata: Mapping[str, Any], depth: int = 3) -> str | None:
    """A key that seems to say who may read, at the top or a little way into nested dicts."""
    for key, value in metadata.items():
        is_dict = isinstance(value, Mapping)
        # A count of readers is no list of them.
        if looks_like_permissions(key) and (is_dict or isinstance(value, str) or is_many(value)):
            return key
        if is_dict and depth and (inner := lookalike_in(value, depth - 1)):
            return f"{key}.{inner}"
    return None


@lru_cache(maxsize=4096)
def looks_like_permissions(key: object) -> bool:
    words = [word.lower() for word in _WORDS.findall(key[:80])] if isinstance(key, str) else []
    return bool(words) and (
        not _TELLING_WORDS.isdisjoint(words)
        or words[0] in _TELLING_STARTS
        or _TELLING_NAMES.fullmatch("".join(words)) is not None
    )
