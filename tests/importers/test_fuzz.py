"""Damaged sources are read or refused by name. What is read is what the hub accepts."""

import gzip
import json
import random
import shutil

import pytest

from hub.errors import Invalid, TooLarge
from hub.oversight.exchange.checking import checked
from hub.oversight.exchange.records import as_dict
from tests.importers.sources import ENGRAM, SOUL, read, write_lines
from tests.support.tiers import by_tier

ROUNDS = 300
ODD_VALUES = [
    *(None, True, -1, 2**70, 1e400, [], {}, [None], [[1]], {"a": {}}),
    *("", " ", "\0", "\ud800", "~", "../x", "{a,b}" * 9, "0000-00-00", "9999-12-31 23:59:59.999"),
]


def with_odd_value(content, chance):
    """One value, anywhere in `content`, replaced or removed."""
    places = list(content) if isinstance(content, dict) else range(len(content))
    place = chance.choice(places)
    if isinstance(content[place], dict | list) and content[place] and chance.random() < 0.85:
        with_odd_value(content[place], chance)
    elif chance.random() < 0.2:
        del content[place]
    else:
        content[place] = chance.choice(ODD_VALUES)
    return content


def damaged(path, chance):
    whole = path.read_bytes()
    if path.suffix in (".json", ".jsonl", ".gz") and chance.random() < 0.8:
        is_packed = path.suffix == ".gz"
        content = json.loads(gzip.decompress(whole) if is_packed else whole)
        changed = json.dumps(with_odd_value(content, chance)).encode()
        return gzip.compress(changed) if is_packed else changed
    place = chance.randrange(len(whole))
    return whole[:place] + (chance.randbytes(4) + whole[place + 4 :]) * chance.randrange(2)


def make_source(name, folder):
    if name == "soul":
        return shutil.copytree(SOUL, folder / name)
    if name.endswith(".jsonl"):
        line = {"text": "a", "title": "b", "kind": "fact", "key": "c", "topics": ["d"], "id": "m-1"}
        line |= {"project": "e", "agent": "f", "session": "g", "at": "2026-01-01", "scope": ""}
        return write_lines(folder / name, line)
    return shutil.copytree(ENGRAM, folder / "engram") / name


@pytest.mark.parametrize(
    "name", ["notes.jsonl", "soul", "engram-export.json", ".engram", "engram.db"]
)
def test_damage_is_read_or_refused_by_name(tmp_path, name):
    fuzz(make_source(name, tmp_path), by_tier(quick=60, full=ROUNDS))


def test_a_damaged_export_is_read_or_refused_by_name(lite_hub, tmp_path):
    lite_hub.boot("rose").remember(text="Totals are rounded", key="rounding", files=["cart.py"])
    lite_hub.cli("export", "--kind", "memory", export := tmp_path / "export.jsonl")
    fuzz(export, ROUNDS)


def fuzz(source, rounds):
    chance = random.Random(source.name)
    files = sorted(path for path in (source, *source.rglob("*")) if path.is_file())
    refused = 0
    for _ in range(rounds):
        path = chance.choice(files)
        whole = path.read_bytes()
        path.write_bytes(damaged(path, chance))
        try:
            records = [record for some in read(source).records.values() for record in some]
        except (Invalid, TooLarge) as error:
            assert str(source) in error.message
            refused += 1
        else:
            sample = chance.sample(records, min(len(records), 5))
            assert [checked(as_dict(record)) for record in sample] == sample
        path.write_bytes(whole)
    assert 0 < refused < rounds
