"""What one run of the hook leaves for the next: a few small files per chat, in Baton's home."""

from __future__ import annotations

import os
import time

from hub.base.discovery import fastjson
from hub.base.discovery.hub_address import home

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hub.base.discovery.fastjson import Json

KEPT_SECONDS = 7 * 24 * 3600


class Scratch:
    def __init__(self, chat: str) -> None:
        self.folder = home("chats", file_name(chat))

    def has(self, name: str) -> bool:
        return os.path.exists(os.path.join(self.folder, name))

    def get(self, name: str) -> Json | None:
        try:
            return fastjson.load(os.path.join(self.folder, name))
        except ValueError:  # A parallel run is writing it.
            return None

    def put(self, name: str, value: Json | None = None) -> None:
        os.makedirs(home(), mode=0o700, exist_ok=True)
        os.makedirs(self.folder, exist_ok=True)
        with open(os.path.join(self.folder, name), "wb") as file:
            file.write(fastjson.dumps(value or {}))

    def drop(self, name: str) -> None:
        try:
            os.remove(os.path.join(self.folder, name))
        except FileNotFoundError:
            return

    def all(self, prefix: str) -> dict[str, Json]:
        found = {name: self.get(name) for name in _listing(self.folder) if name.startswith(prefix)}
        return {name: value for name, value in found.items() if value is not None}

    def clear(self) -> None:
        try:
            for name in _listing(self.folder):
                self.drop(name)
            os.rmdir(self.folder)
        except OSError:  # It is gone, or in use again.
            return


def every_chat() -> list[Scratch]:
    return [Scratch(name) for name in _listing(home("chats"))]


def sweep() -> None:
    """Remove what crashed chats left behind."""
    for scratch in every_chat():
        if age(scratch.folder) > KEPT_SECONDS:
            scratch.clear()


def age(path: str) -> float:
    try:
        return time.time() - os.path.getmtime(path)
    except OSError:
        return float("inf")


def file_name(text: str) -> str:
    safe = (c if c.isascii() and (c.isalnum() or c == "-") else f"-{ord(c):x}" for c in text)
    return "".join(safe)[-120:]


def _listing(folder: str) -> list[str]:
    return os.listdir(folder) if os.path.isdir(folder) else []
