"""The tool arguments that a model need not give, because this machine knows them."""

import os
from typing import Any

from hub.base.discovery.checkout import find_checkout, find_enrolled
from hub.base.discovery.machine import this_machine


def add_place(call: dict[str, Any], *, every_tool: bool) -> None:
    """Tell a new session where it works, which absolute paths need. Given values are kept."""
    arguments = call.get("arguments") or {}
    if not isinstance(arguments, dict):
        return
    if every_tool or (call.get("name") == "boot" and not arguments.get("session")):
        checkout = find_checkout(os.getcwd())
        place = {"machine": this_machine(checkout)}
        # A desktop client starts its servers in the home folder, or anywhere.
        in_project = checkout.can_enrol and (checkout.tree or checkout.is_enrolled)
        if in_project and not arguments.get("checkout"):
            place |= {"checkout": checkout.root, "branch": checkout.position()[0] or ""}
        call["arguments"] = arguments | {k: v for k, v in place.items() if not arguments.get(k)}


def add_project(call: dict[str, Any]) -> None:
    """Boot in the enrolled project, since a model's guess at its name would start another."""
    arguments = call.get("arguments")
    if call.get("name") != "boot" or not isinstance(arguments, dict) or arguments.get("session"):
        return
    try:
        enrolled = find_enrolled(str(arguments.get("checkout") or os.getcwd()))
    except (OSError, ValueError):  # `baton doctor` reports a damaged record.
        return
    if enrolled:
        arguments["project"] = enrolled.project


def make_session_optional(tools: list[dict[str, Any]]) -> None:
    """Gemini CLI checks a call against its schema before the hook can add the session."""
    for tool in tools:
        required = tool["inputSchema"].get("required", [])
        if "session" in required:
            required.remove("session")
