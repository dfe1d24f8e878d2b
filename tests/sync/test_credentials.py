"""No credential enters a hub by a label in another field, or a repository by an old ledger."""

import pytest

from hub.oversight.exchange.checking import checked
from hub.oversight.exchange.records import as_dict
from tests.sync.machines import record

VALUE = "Zq7xK2mPv9Lw4Rt8"
LABELLED = [
    {"key": "db_password", "text": VALUE},
    {"title": "Staging API token", "text": f"`{VALUE}` (rotate it monthly)"},
    {"subject": "db", "predicate": "password", "object": VALUE, "text": f"It takes {VALUE}."},
    {"subject": "The db password", "predicate": "is", "object": VALUE, "text": "See the object"},
]
HARMLESS = [
    {"key": "password", "text": "argon2id with 64 MiB"},
    {"title": "Fixed the auth token", "text": "**What**: it expired early"},
    {"title": "Reset password", "text": "GraphQL-core rejects the mutation"},
    {"title": "Reset password", "text": "[PEP-593](https://example.test/593) explains it"},
    {"key": "build", "text": VALUE},
]


def test_a_label_in_another_field_masks_the_value(ana):
    for number, fields in enumerate(LABELLED):
        assert ana.agent.remember(**fields).redacted
        arriving = record(id=f"m-{number}", **fields)
        assert ana.hub.api.add_records(project="blog", records=[arriving]).added == 1
        assert checked(as_dict(checked(arriving))) == checked(arriving)
    edited = ana.agent.remember(key="api_token", text="In the vault").id
    assert ana.agent.remember(id=edited, text=VALUE).redacted
    assert VALUE not in ana.stored_prose()
    assert "`[redacted]` (rotate it monthly)" in ana.texts()


@pytest.mark.parametrize("fields", HARMLESS)
def test_prose_under_such_a_label_is_kept(fields):
    assert checked(record(**fields)).text == fields["text"]


def test_what_earlier_rules_let_in_is_not_exported(ana, ben, monkeypatch):
    line = f"token: {VALUE}"
    with monkeypatch.context() as earlier:
        earlier.setattr("hub.base.redaction.masking._mask_once", lambda text: text)
        ana.agent.remember(key="db_password", text=VALUE)
        ana.agent.remember(text=line, title=line, topics=[line])
        ana.agent.handoff(summary=line, title=line, todos=[line], decisions=[line])
    assert VALUE in ana.stored_prose()
    ana.share(), ben.share()
    assert VALUE.encode() not in b"".join(ana.files().values())
    assert "token: [redacted]" in ben.texts()
    assert ana.share().exported == ben.share().exported == 0
