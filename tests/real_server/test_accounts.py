"""A server with accounts and TLS, under a private certificate authority."""

import re
import subprocess
from pathlib import Path

import pytest

from ntk_core import TLS, Chunk, Store
from tests.real_server.bridge import Bridge
from tests.real_server.process import RealServer
from tests.support import BOB, PUBLIC, embed, ids, refused

ROOT, PASSWORD = "root:Milvus", "a-test-password"  # the first is every new server's
MANUAL = Path(__file__).parents[2] / "docs" / "deployment.md"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    new = "openssl req -x509 -newkey rsa:2048 -nodes -days 2"
    for command in (
        f"{new} -subj /CN=authority -keyout ca.key -out ca.pem",
        f"{new} -subj /CN=stranger -keyout other.key -out other.pem",
        f"{new} -subj /CN=milvus.test -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key "
        "-addext subjectAltName=DNS:milvus.test -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def real(keys, tmp_path_factory):
    paths = {
        "server_pem_path": "server.pem",
        "server_key_path": "server.key",
        "ca_pem_path": "ca.pem",
    }
    settings = {name: str(keys / file) for name, file in paths.items()}
    settings |= {"authorization_enabled": True, "tls_mode": 1, "proxy.http.enabled": "false"}
    with RealServer(tmp_path_factory.mktemp("milvus"), **settings) as server:
        yield server


@pytest.fixture(scope="module")
def connect(real, keys):
    key, certificate, ca = ((keys / f).read_bytes() for f in ("server.key", "server.pem", "ca.pem"))
    with Bridge(real.address, (key, certificate), ca) as bridge:
        tls = TLS(keys / "ca.pem", "milvus.test")
        yield lambda token, **options: Store(embed, uri=bridge.uri, token=token, tls=tls, **options)


def privileges_in_the_manual(account):
    row = re.search(rf"^\| {account} \|(.*)", MANUAL.read_text(), re.MULTILINE)
    return re.findall(r"`(\w+)`", row[1])


def account(client, name, privileges):
    client.create_user(name, PASSWORD)
    client.create_role(name)
    client.grant_role(name, name)
    for privilege in privileges:
        # On this server, describing is a global privilege.
        kind = "Global" if privilege == "DescribeCollection" else "Collection"
        client.grant_privilege(name, kind, privilege, "*")
    return f"{name}:{PASSWORD}"


def test_the_server_itself_is_reached_only_with_its_authority(real, keys):
    uri = f"https://{real.address}"
    with refused("CONFIG_MISMATCH", "2.3.5"):  # which it could only have said over TLS
        Store(embed, uri=uri, token=ROOT, tls=TLS(keys / "ca.pem", "milvus.test"))
    with refused("MILVUS_FAILED", "tls="):
        Store(embed, uri=uri, token=ROOT, tls=TLS(keys / "other.pem", "milvus.test"), timeout=1)


def test_the_privileges_in_the_manual_are_enough(connect, call, monkeypatch):
    reading = privileges_in_the_manual("A reader")
    with connect(ROOT, collection_name=f"shared_{id(call)}") as admin:
        admin.add([Chunk("a", "pay a", {"source": "a", **PUBLIC})])
        reader = account(admin.client, f"r{id(call)}", reading)
        writer = account(
            admin.client, f"w{id(call)}", reading + privileges_in_the_manual("A writer")
        )
    monkeypatch.setattr("ntk_core._milvus.collection._shared", {})
    where = {"collection_name": f"shared_{id(call)}"}
    with connect(writer, embedding_name="small", **where) as store:
        store.set_folder("all", **PUBLIC)
        chunks = [Chunk(id, f"pay {id}", {"source": id, "inherits_access": "all"}) for id in "bcd"]
        assert store.sync(chunks, delete_missing=True).deleted == ["a"]
        store.deny("b", users="bob")
        store.delete("d")
    monkeypatch.setattr("ntk_core._milvus.collection._shared", {})
    with connect(reader, **where) as store:
        assert ids(call(store, "find", "pay", subject=BOB)) == ids(store.scan(subject=BOB)) == ["c"]
        for write in (lambda: store.delete("c"), lambda: store.undeny("b", users="bob")):
            with refused("MILVUS_FAILED", "privileges"):
                write()
