import csv
import io
import json
import re
from base64 import b64decode
from hashlib import sha256

import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec import inspect

from hub.errors import Invalid
from hub.ledger.change import KINDS, Actor, Stamp
from hub.ledger.entry import seal
from hub.oversight.history.selection import all_kinds
from hub.oversight.verification.offline import OfflineVerifier
from hub.work.todos.changes import TodoAdded
from tests.audit.story import entries, play
from tests.support.hubs import ThreadHub
from tests.support.tiers import by_tier

NASTY = [
    '=HYPERLINK("http://example.test","x")',
    " +1+1",
    "@SUM(A1)",
    "-2",
    "\x1b]0;title\x07\x1b[2J\x9b31m\u202egnp",
    "<script>alert(1)</script> &lt; <b>",
    "[link](http://example.test) ![i](x.png) www.example.test [bold red]x[/]",
    "a\n# Heading\n\n- item\n1. first\n```\n    code\n===\n> **b** `c` | d ~~e~~ \\",
]


def test_an_export_verifies_with_no_hub_and_by_hand(hub, tmp_path):
    rose, _ = play(hub)
    (kept := tmp_path / "kept").write_text(rose.checkpoint().checkpoint, encoding="utf-8")
    hub.api.erase(project="shop", id="plan")
    rose.handoff(summary="Later: 東京 \u2028 \x1b")
    hub.cli("export", file := tmp_path / "ledger.jsonl")
    assert hub.cli("export", "--format", "jsonl").stdout == file.read_text(encoding="utf-8")
    root = hub.api.verify().logs[0].root
    hub.stop()

    assert root in hub.cli("verify", file, "--checkpoint", kept).stdout
    assert "add --checkpoint or --key" in hub.cli("verify", file).stderr
    for line in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        leaf = line["leaf"].encode()
        assert sha256(b"\0" + leaf).digest() == b64decode(line["hash"])
        assert rfc8785.dumps(json.loads(leaf)) == leaf
        if line["prose"]:
            digest = sha256(b64decode(line["salt"]) + line["prose"].encode()).hexdigest()
            assert json.loads(leaf)["prose"] == digest
    file.write_bytes(file.read_text("utf-8").replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert root in hub.cli("verify", file).stdout
    assert "--checkpoint FILE" in hub.cli("verify", kept, status=2).stderr


def test_any_change_to_an_export_is_placed(lite_hub):
    play(lite_hub)
    lines = lite_hub.cli("export").stdout.splitlines()

    @settings(max_examples=by_tier(quick=60, full=300))
    @given(st.integers(0, len(lines) - 1), st.data())
    def check(index, data):
        line = json.loads(lines[index])
        fields = [name for name in line if line[name] is not None and name != "checkpoint"]
        field = data.draw(
            st.sampled_from([*fields, "removed", "swapped", "cut", "blanked", "torn"])
        )
        changed = list(lines)
        if field == "swapped" and index < len(lines) - 1:
            changed[index : index + 2] = lines[index + 1], lines[index]
        elif field == "torn":
            changed[index] = lines[index][:-5]
        elif field == "cut" and index:
            del changed[index:]
        elif field == "blanked" and line["prose"]:
            bare = {"prose": None, "salt": None, "body": json.loads(line["leaf"])["body"]}
            changed[index] = json.dumps(line | bare | {"erased": True})
        elif field in line:
            other = {"index": index + 1, "body": line["body"] | {"to": "x"}}
            other |= {"hash": "A" * 43 + "=", "salt": "A" * 22 + "=="}
            changed[index] = json.dumps(line | {field: other.get(field, f"{line[field]} ")})
        else:
            del changed[index]
        assert [problem.index for problem in OfflineVerifier().verify(changed).problems] == [index]

    check()


def test_another_hubs_export_fails_a_kept_checkpoint_or_key(lite_hub, tmp_path):
    rose, _ = play(lite_hub)
    kept = rose.checkpoint()
    with ThreadHub(tmp_path / "forger") as forger:
        play(forger)
        forger.boot("rose", "till")
        forged = forger.cli("export").stdout.splitlines()
        elsewhere = forger.cli("export", "-p", "till").stdout.splitlines()
    assert OfflineVerifier().verify(forged).ok
    assert not OfflineVerifier(kept=kept.checkpoint).verify(forged).ok
    assert not OfflineVerifier(key=kept.key).verify(forged).ok
    with pytest.raises(Invalid, match="not of till"):
        OfflineVerifier(kept=kept.checkpoint).verify(elsewhere)


def test_filters_select_and_a_failed_export_keeps_the_old_file(lite_hub, tmp_path):
    play(lite_hub)
    lite_hub.cli("export", "-o", file := tmp_path / "todos.CSV", "--kind", "todo")
    written = file.read_text(encoding="utf-8")
    expected = [entry.index for entry in entries(lite_hub, kind="todo")]
    assert [int(row["index"]) for row in csv.DictReader(io.StringIO(written))] == expected
    assert "shop" in lite_hub.cli("export", file, "-p", "shopp", status=2).stderr
    assert file.read_text(encoding="utf-8") == written
    assert "claimed" not in lite_hub.cli("export", "--format", "markdown").stdout
    assert "claimed" in lite_hub.cli("export", "--format", "markdown", "--all").stdout


def test_agents_text_stays_text(lite_hub):
    rose = lite_hub.boot("=rose *x*")
    for text in NASTY:
        rose.claim(paths=["@port/1", "<b>/[x](y)"], reason=text)
        rose.handoff(summary=text + " long" * 50, todos=[text], decisions=[text])

    shown = {form: lite_hub.cli("export", "--format", form, "-a") for form in ("csv", "markdown")}
    others = [("export",), ("ledger", "-a", "-n", 99), ("why", "@port/1"), ("standup",)]
    for done in (*shown.values(), *(lite_hub.cli(*command) for command in others)):
        assert not re.search("[\x1b\x07\x9b\u202e]", done.stdout)
        assert "bold red" in done.stdout

    rows = list(csv.reader(io.StringIO(shown["csv"].stdout)))
    assert len(rows) == len(entries(lite_hub)) + 1
    assert not [cell for row in rows for cell in row if re.match(r"\s*[=+@-]", cell)]
    assert {f"'{NASTY[0]}", NASTY[-1]} <= {row[-1] for row in rows}

    page = (
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(shown["markdown"].stdout)
    )
    tags = re.findall(r"<(\w+)", page)
    assert set(tags) == {"h1", "h2", "ul", "li", "code", "strong", "blockquote", "p", "br"}
    assert [tags.count(tag) for tag in ("h1", "h2", "ul")] == [1, 1, 1]
    assert {tags.count(tag) for tag in ("li", "code", "strong")} == {len(rows) - 1}
    assert "&lt;script&gt;alert(1)&lt;/script&gt; &amp;lt;" in page
    assert "http://" not in shown["markdown"].stdout


@given(st.text(), st.text(), st.lists(st.text()), st.integers(0, 2**53 - 1))
def test_leaves_and_prose_are_canonical_json(name, text, after, number):
    change = TodoAdded(name, text, after, reserved_until=number)
    leaf, _, prose = seal(change, Stamp(name, number, number, Actor(text, name, text)))
    for stored in filter(None, [leaf, prose and prose.encode()]):
        assert rfc8785.dumps(json.loads(stored)) == stored


def test_no_kind_of_entry_has_a_field_that_could_break_canonical_form():
    def check(shape):
        assert not isinstance(shape, inspect.FloatType | inspect.DictType | inspect.AnyType)
        assert all(field.encode_name.isascii() for field in getattr(shape, "fields", ()))
        inner = [field.type for field in getattr(shape, "fields", ())]
        inner += [*getattr(shape, "types", ()), *getattr(shape, "item_types", ())]
        for part in filter(None, [*inner, getattr(shape, "item_type", None)]):
            check(part)

    for kind in all_kinds():
        check(inspect.type_info(KINDS[kind]))
