import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.needs import require

DEBIAN_GOPATH = Path("/usr/share/gocode")


@pytest.mark.slow
def test_gos_sumdb_accepts_checkpoints_and_proofs(lite_hub, tmp_path):
    has_sumdb = (DEBIAN_GOPATH / "src/golang.org/x/mod/sumdb").is_dir()
    require(shutil.which("go") and has_sumdb, "golang-go and golang-golang-x-mod-dev")
    rose = lite_hub.boot("rose", "Zoë's c++ shop/東京")
    cases, kept = [], []
    for size in range(1, 19):
        kept.append(rose.checkpoint())
        key = kept[-1].key
        cases += [{"key": key, "receipt": rose.prove(index=n).receipt} for n in range(size)]
        for old in kept:
            proof = rose.prove_growth(size=old.size)
            grown = {"old": old.checkpoint, "new": proof.checkpoint, "hashes": proof.hashes}
            cases.append({"key": key, **grown})
        rose.todo(action="add", text=f"todo {size}")
    receipt = rose.prove(index=5).receipt
    forged = [
        {"key": key, "receipt": receipt.replace("index 5", "index 4")},
        {"key": key, "receipt": receipt.replace("\n19\n", "\n18\n")},
        cases[-3] | {"old": kept[0].checkpoint},
    ]
    offline = {"GO111MODULE": "off", "GOPATH": str(DEBIAN_GOPATH), "CGO_ENABLED": "0"}
    answers = subprocess.run(
        ["go", "run", Path(__file__).with_name("sumdb") / "main.go"],
        input=json.dumps(cases + forged),
        env={**os.environ, **offline, "GOCACHE": str(tmp_path / "go")},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout.splitlines()
    assert answers[: len(cases)] == ["ok"] * len(cases)
    assert len(answers) == len(cases) + len(forged)
    assert "ok" not in answers[len(cases) :]
