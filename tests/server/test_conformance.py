"""The official MCP conformance suite, which `.ci/run` installs.

Its other scenarios call sample tools, prompts and resources that only a test server has, or need
features that Baton does not offer: sampling, elicitation, tasks, logging and subscriptions.
"""

import json
import subprocess
from pathlib import Path

import pytest

from hub.server.gate import Gate
from tests.support.needs import require

pytestmark = pytest.mark.slow

TOOLS = Path.home() / ".cache/baton-test-tools"
SCENARIOS = [
    "server-initialize",
    "server-stateless",
    "ping",
    "tools-list",
    "prompts-list",
    "resources-list",
    "sep-2164-resource-not-found",
    "dns-rebinding-protection",
    "caching",
    "http-header-validation",
    "input-required-result-unsupported-methods",
]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_scenario(lite_hub, scenario, tmp_path, monkeypatch):
    suite = TOOLS / "node_modules/.bin/conformance"
    require(suite.exists(), "the MCP conformance suite")
    gate = Gate.__call__

    async def with_token(self, scope, receive, send):
        """The suite has no way to send one."""
        token = (b"authorization", f"Bearer {lite_hub.token}".encode())
        await gate(self, scope | {"headers": [*scope["headers"], token]}, receive, send)

    monkeypatch.setattr(Gate, "__call__", with_token)
    options = ["--url", f"{lite_hub.url}/mcp", "--scenario", scenario, "-o", tmp_path / "results"]
    subprocess.run([TOOLS / "env/bin/node", suite, "server", *options], check=False)

    [results] = tmp_path.glob("results/*/checks.json")
    checks = json.loads(results.read_text())
    failed = [check["errorMessage"] for check in checks if check["status"] == "FAILURE"]
    assert [message for message in failed if not message.startswith("Not testable")] == []
    assert any(check["status"] == "SUCCESS" for check in checks)
