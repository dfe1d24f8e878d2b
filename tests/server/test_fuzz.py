"""Schemathesis sends every operation generated requests, valid and not."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


def test_no_request_makes_a_500_or_a_result_that_openapi_does_not_describe(hub, tmp_path):
    rose, kai = hub.boot("rose"), hub.boot("kai")
    rose.claim(paths=["src/"])
    kai.claim(paths=["src/a.py"])
    # Most requests name a real session or project, so that they get past the first check.
    (tmp_path / "hooks.py").write_text(
        "import schemathesis, zlib\n"
        "@schemathesis.hook\n"
        "def before_call(context, case, kwargs):\n"
        "    if isinstance(case.body, dict) and zlib.crc32(ascii(case.body).encode()) % 5:\n"
        f"        case.body = case.body | dict(session={rose.session!r}, project='shop', wait=0)\n"
    )
    options = f"--checks {CHECKS} --phases fuzzing --max-examples 25 --seed 1 --no-color"
    done = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            *("run", f"{hub.url}/openapi.json", *options.split()),
            *("--exclude-path", "/api/events", "--suppress-health-check", "all"),
            *("--header", f"Authorization: Bearer {hub.token}"),
        ],
        cwd=tmp_path,
        env=hub.env | {"SCHEMATHESIS_HOOKS": str(tmp_path / "hooks.py")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr[-2000:]
    assert len(hub.api.ledger(project="shop").entries) > 20
    assert hub.api.verify().ok
