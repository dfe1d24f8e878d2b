"""The main job, through real MCP clients and a hub that is killed."""

import re

import pytest

from tests.support.tiers import slow

pytestmark = pytest.mark.anyio


async def told(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert result.structured_content is None
    return result.content[0].text


def session_in(briefing):
    return re.search(r"session=(\S+)", briefing)[1]


@pytest.mark.parametrize("mode", [slow("legacy"), "2026-07-28"])
async def test_a_handoff_outlives_the_hub(process_hub, mode):
    async with process_hub.mcp(mode=mode) as client:
        rose = session_in(await told(client, "boot", project="shop", agent="rose"))
        kai = session_in(await told(client, "boot", project="shop", agent="kai"))
        claim = {"paths": ["src/auth.py"], "reason": "token refresh"}
        assert "Granted src/auth.py" in await told(client, "claim", session=rose, **claim)
        refusal = await told(client, "claim", session=kai, paths=["./SRC/auth.py"])
        assert refusal.startswith("Refused")
        assert 'owner/rose-1 holds it for "token refresh"' in refusal
        assert "Granted" in await told(client, "claim", session=kai, paths=["README.md"])
        await told(
            client,
            "handoff",
            session=rose,
            summary="Refresh works for web clients",
            todos=["Cover mobile clients", "Rotate the signing key"],
            decisions=["Refresh tokens last 14 days"],
            files=["src/auth.py", "tests/test_auth.py"],
        )

        process_hub.kill()
        process_hub.start()

        # The same client carries on without a new handshake.
        briefing = await told(client, "boot", project="Shop", agent="antigravity")
        assert "You hold README.md" in await told(client, "check", session=kai, paths="README.md")

    for fact in (
        "owner/rose-1",
        "Refresh works for web clients",
        "Cover mobile clients",
        "Rotate the signing key",
        "Refresh tokens last 14 days",
        "src/auth.py, tests/test_auth.py",
        "owner/kai-1 holds README.md",
    ):
        assert fact in briefing
