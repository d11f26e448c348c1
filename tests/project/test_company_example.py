"""The company example over several nights, as each of its users sees it through HTTP."""

import shutil
import time
from datetime import date
from importlib import import_module
from pathlib import Path

import jwt
import pytest
import yaml
from fastapi.testclient import TestClient
from pypdf import PdfWriter

from ntk_core._write.sync.run import _Sync
from tests.support import LlamaWords, Words, refused

EXAMPLE = Path(__file__).parents[2] / "examples" / "company"
SECRET = "a secret for the tests, of 32 bytes or more"
USERS = {
    "sam": {"groups": ["engineering"]},
    "hana": {"groups": ["hr"]},
    "pat": {"groups": ["hr", "payroll"]},
    "finn": {"groups": ["finance"]},
    "cy": {"groups": ["contractors", "payroll"]},
    "eve": {"email": "eve@auditors.example", "email_verified": True},
    "not-eve": {"email": "eve@auditors.example"},
}
STAFF = {"sam", "hana", "pat", "finn"}
ACCOUNTS, BANDS = "finance/2026/accounts.pdf", "hr/pay/bands.md"
AT_FIRST = {
    "handbook/leave.md": STAFF,
    "handbook/expenses.md": STAFF,
    "engineering/runbooks/outage.md": {"sam", "cy"},
    "hr/hiring.md": {"hana", "pat"},
    BANDS: {"pat"},
    "finance/forecast.md": {"finn"},
    ACCOUNTS: {"finn", "eve"},
}


def bearer(user, secret=SECRET, algorithm="HS256", **claims):
    claims = {"sub": user, "aud": "search", "exp": time.time() + 600, **USERS[user], **claims}
    return {"Authorization": f"Bearer {jwt.encode(claims, secret, algorithm)}"}


class Company:
    def __init__(self, home, model):
        self.home, self.files, self.model = home, home / "files", model
        self.nightly, self.app = import_module("nightly"), import_module("app")

    def night(self):
        with self.nightly.open_store(self.model) as store:
            return self.nightly.sync(store, self.home)

    def client(self):
        return TestClient(self.app.create_app(self.model))

    def readers(self):
        """Who finds each file. The texts that were found are left in `texts`."""
        readers, self.texts = {}, set()
        with self.client() as client:
            for user in USERS:
                answer = client.get("/search?q=pay&k=50", headers=bearer(user))
                for hit in answer.raise_for_status().json():
                    readers.setdefault(hit["source"], set()).add(user)
                    self.texts.add(hit["text"])
        return readers

    def rule(self, name, section="directories", **permissions):
        """Replaces a rule, or with no permissions removes it."""
        path = self.home / "permissions.yaml"
        rules = yaml.safe_load(path.read_text())
        rules[section][name] = permissions
        rules[section] = {name: rule for name, rule in rules[section].items() if rule}
        path.write_text(yaml.safe_dump(rules))

    def move(self, old, new):
        (self.files / old).rename(self.files / new)


@pytest.fixture(params=["langchain", "llamaindex"])
def company(request, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.setenv("FRAMEWORK", request.param)
    monkeypatch.setenv("STORE_URI", str(tmp_path / "company.db"))
    monkeypatch.delenv("STORE_TOKEN", raising=False)
    monkeypatch.setenv("JWT_SECRET", SECRET)
    home = shutil.copytree(EXAMPLE, tmp_path / "company", ignore=shutil.ignore_patterns("*.db"))
    company = Company(home, Words() if request.param == "langchain" else LlamaWords())
    report = company.night()
    assert (report.added, report.embedded) == (sorted(AT_FIRST), 8)  # the PDF has two pages
    return company


def test_every_user_reads_what_the_tree_allows_after_each_night(company):
    expected = dict(AT_FIRST)
    assert company.readers() == expected
    assert company.night().unchanged == sorted(expected)

    (company.files / "handbook/leave.md").write_text("Everyone has 30 days.")
    (company.files / "handbook/link.md").symlink_to(company.files / BANDS)
    report = company.night()
    assert (report.updated, report.embedded) == (["handbook/leave.md"], 1)
    assert company.readers() == expected
    assert [text for text in company.texts if "Everyone has" in text] == ["Everyone has 30 days."]

    company.move("handbook/expenses.md", "finance/expenses.md")
    assert company.night().embedded == 0
    del expected["handbook/expenses.md"]
    expected["finance/expenses.md"] = {"finn"}
    assert company.readers() == expected

    company.rule("hr", allowed_groups="hr", denied_users="pat")
    company.rule("handbook", denied_groups="engineering")
    company.rule(
        "audit", "shares", allowed_users="eve@auditors.example", readable_until=date(2020, 1, 1)
    )
    assert company.night().unchanged == sorted(expected)
    del expected[BANDS]
    expected |= {"hr/hiring.md": {"hana"}, "handbook/leave.md": STAFF - {"sam"}, ACCOUNTS: {"finn"}}
    assert company.readers() == expected

    (company.files / ACCOUNTS).unlink()
    shutil.rmtree(company.files / "engineering/runbooks")
    deleted = company.night().deleted
    assert deleted == ["engineering/runbooks/outage.md", ACCOUNTS]
    assert company.readers() == {name: who for name, who in expected.items() if name not in deleted}


def test_nothing_leaks_while_files_move_and_their_folders_change(company, monkeypatch):
    company.move("hr/hiring.md", "finance/hiring.md")
    company.rule("hr", allowed_groups="staff")
    company.move(BANDS, "engineering/runbooks/bands.md")
    company.rule("engineering", allowed_groups="hr")
    company.move("finance/forecast.md", "finance/2026/forecast.md")
    company.rule("finance", allowed_groups="finance", denied_users="eve")
    midway = []

    def watched(step):
        return lambda job, *args: midway.append(company.readers()) or step(job, *args)

    for step in ("narrow", "write", "delete"):
        monkeypatch.setattr(_Sync, step, watched(getattr(_Sync, step)))
    company.night()
    after = company.readers()
    assert after["finance/hiring.md"] == {"finn"}
    assert after["engineering/runbooks/bands.md"] == {"hana", "pat"}
    assert after["finance/2026/forecast.md"] == {"finn"}
    assert len(midway) == 4
    for readers in midway:
        for name, who in readers.items():
            assert who <= AT_FIRST.get(name, set()) | after.get(name, set()), name
        assert readers["handbook/leave.md"] == STAFF  # what did not change stays open


def test_a_night_that_fails_changes_nothing_and_the_next_finishes_it(company):
    company.rule("hr", allowed_users="pat")
    (company.files / ACCOUNTS).write_text("not a PDF")
    with refused("CHUNK_INVALID"):
        company.night()
    assert company.readers() == AT_FIRST

    pdf = PdfWriter(EXAMPLE / "files" / ACCOUNTS)
    pdf.add_metadata({"/allowed_groups": "*"})  # which must grant nothing
    pdf.write(company.files / ACCOUNTS)
    company.night()
    assert company.readers() == AT_FIRST | {"hr/hiring.md": {"pat"}}


def test_rules_that_name_what_is_gone_stop_the_night(company):
    company.move("hr", "people")
    with pytest.raises(ValueError, match="not directories"):
        company.night()
    company.move("people", "hr")
    company.rule("audit", "shares")
    with pytest.raises(ValueError, match="do not exist"):
        company.night()
    assert company.readers() == AT_FIRST


def test_only_a_valid_token_is_served(company):
    with company.client() as client:
        for headers in [
            {},
            bearer("pat", secret=SECRET[::-1]),
            bearer("pat", secret=None, algorithm="none"),
            bearer("pat", exp=time.time() - 1),
            bearer("pat", aud="another service"),
            bearer("pat", hasgroups=True),
        ]:
            assert client.get("/search?q=pay", headers=headers).status_code == 401
        assert client.get("/search?q=pay&k=-1", headers=bearer("pat")).status_code == 400
