"""Removing Baton leaves the empty entries that the user's settings had."""

import json

import pytest

from tests.setup.machine import write

SETTINGS, STATE = ".claude/settings.json", ".claude.json"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (SETTINGS, '{"hooks": {}}'),
        (SETTINGS, '{\n  "hooks": { },\n  "model": "opus"\n}\n'),
        (SETTINGS, '{\n  "hooks": {\n    "PreToolUse": []\n  }\n}\n'),
        (SETTINGS, '{\r\n\t"hooks": {\r\n\t\t"Stop": [\r\n\t\t],\r\n\t\t"Other": []\r\n\t}\r\n}'),
        (SETTINGS, "{}"),
        (STATE, '\ufeff{\n  "mcpServers": {}\n}\n'),
    ],
)
def test_setup_then_remove_gives_the_same_bytes(machine, name, text):
    file = write(machine.home / name, text)

    machine.baton("setup", "claude-code")
    assert "baton" in json.dumps(json.loads(file.read_bytes()))
    machine.baton("setup", "claude-code", "--remove")

    assert file.read_bytes() == text.encode()
