"""Makes the store match files/ and permissions.yaml. Run it every night: `python nightly.py`.

FRAMEWORK is langchain (the default) or llamaindex. STORE_URI is company.db by default, which is
embedded Milvus Lite. Only one process can have that open, so stop the app while this runs. With
the URL of a Milvus server (and STORE_TOKEN), the app can stay up.
"""

import os
from importlib import import_module
from pathlib import Path

import yaml

from ntk_core import Store, SyncReport

GRANTS = {"allowed_users", "allowed_groups", "inherits_access"}


def framework():
    return import_module(f"with_{os.environ.get('FRAMEWORK', 'langchain')}")


def open_store(model=None) -> Store:
    uri, token = os.environ.get("STORE_URI", "company.db"), os.environ.get("STORE_TOKEN")
    return framework().open_store(model, uri=uri, token=token)


def read_folders(root: Path, rules_file: Path) -> dict[str, dict]:
    """A folder for each directory and each share."""
    rules = yaml.safe_load(rules_file.read_text(encoding="utf-8"))
    directories, shares = rules["directories"], rules.get("shares") or {}
    folders = {".": directories["."]}
    for path in (path.relative_to(root) for path in root.rglob("*") if path.is_dir()):
        own = directories.get(path.as_posix(), {})
        inherited = {} if GRANTS & own.keys() else {"inherits_access": path.parent.as_posix()}
        folders[path.as_posix()] = own | inherited
    # Were hr renamed, it would lose its rule and inherit from its parent. So stop.
    if gone := directories.keys() - folders.keys():
        raise ValueError(f"These have permissions but are not directories: {gone}")
    if both := shares.keys() & folders.keys():
        raise ValueError(f"These are both shares and directories: {both}")
    folders |= shares
    # A folder that has left the tree or the file stays in the store, harmless while none names it.
    for name, own in folders.items():
        lists = (own.get(key, []) for key in ("inherits_access", "requires_access"))
        named = {one for names in lists for one in ([names] if isinstance(names, str) else names)}
        if gone := named - folders.keys():
            raise ValueError(f"{name} names folders that do not exist: {gone}")
    return folders


def sync(store: Store, home: Path) -> SyncReport:
    root = home / "files"
    folders = read_folders(root, home / "permissions.yaml")
    files = {}
    for path in sorted(root.rglob("*")):
        # A link would give its target the permissions of the link's directory.
        if path.suffix.lower() in (".md", ".pdf") and path.is_file() and not path.is_symlink():
            name = path.relative_to(root)
            files[path] = {"source": name.as_posix(), "inherits_access": name.parent.as_posix()}

    return framework().sync_files(store, files, folders)


if __name__ == "__main__":
    with open_store() as store:
        print(sync(store, Path(__file__).parent))
