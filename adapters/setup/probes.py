"""Run programs the way a client does, and read what they answer."""

import json
import os
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from adapters.setup.launch import Launch
from hub import __version__
from hub.client.wire import Target, stream
from hub.errors import Unavailable

_PATIENCE_SECONDS = 30
CLIENT_INFO = {"name": "baton-doctor", "version": __version__}


def ask(
    command: Sequence[str], hello: Any, method: str, params: Any, variables: dict[str, str]
) -> Any:
    """Start a JSON-RPC server on standard input and output, and return one method's result."""
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"id": 2, "method": method, "params": params},
    ]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | variables,
    ) as server:
        assert server.stdin and server.stdout
        deadline = threading.Timer(_PATIENCE_SECONDS, server.terminate)
        deadline.start()
        try:
            with suppress(OSError, ValueError):
                for message in messages:
                    server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
                server.stdin.flush()
                for answer in map(json.loads, server.stdout):
                    if "error" in answer:
                        raise Unavailable(answer["error"]["message"])
                    if answer.get("id") == 2:
                        return answer["result"]
        finally:
            deadline.cancel()
    raise Unavailable(f"`{' '.join(command)}` gave no answer. Run it to see why.")


def hub_version(target: Target) -> str:
    """From the description of its API, which every version serves."""
    description = json.loads(b"".join(stream(target, "/openapi.json", timeout=_PATIENCE_SECONDS)))
    return str(description["info"]["version"])


def count_tools(launch: Launch) -> int:
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": CLIENT_INFO}
    return len(ask([launch.baton, "stdio"], hello, "tools/list", {}, launch.environment)["tools"])


def hook_problem(launch: Launch, client: str, folder: Path) -> str | None:
    """Send an event through the client's own hook command, to the hub and back."""
    command = launch.hook_command(client)
    event = json.dumps({"hook_event_name": "BatonDoctor", "cwd": str(folder)}).encode()
    try:
        done = subprocess.run(
            launch.in_shell(command), input=event, capture_output=True, timeout=_PATIENCE_SECONDS
        )
        answer = json.loads(done.stdout)["baton"]
    except (subprocess.TimeoutExpired, ValueError, KeyError):
        return f"`{command}` gave no answer. Install Baton again."
    return None if answer["ok"] else str(answer["problem"])
