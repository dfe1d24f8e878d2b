"""Work out what setup would do to each file, then show it or do it."""

import difflib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Protocol

from hub.base.files import PRIVATE, write_whole
from hub.errors import Invalid

BOM = "\ufeff"


class Part(Protocol):
    """Baton's share of one file. A missing file is empty text; a malformed one, a ValueError."""

    @property
    def path(self) -> Path: ...

    def add(self, text: str) -> str: ...

    def remove(self, text: str) -> str: ...


@dataclass(frozen=True)
class Change:
    path: Path
    before: str
    after: str
    private: bool

    @property
    def summary(self) -> str:
        verb = "change" if self.before else "create"
        return f"{verb if self.after else 'delete'} {self.path}"

    def diff(self) -> Iterator[str]:
        # No context lines: the neighbours of Baton's entry are often other servers' credentials.
        before, after = self.before.splitlines(), self.after.splitlines()
        return islice(difflib.unified_diff(before, after, n=0, lineterm=""), 2, None)

    def apply(self) -> None:
        try:
            if self.after:
                _replace(self.path.resolve(), self.after, self.private)
            else:
                self.path.unlink()
        except OSError as error:
            raise Invalid(f"Cannot write {self.path}: {error.strerror}.") from error


def plan(parts: Iterable[Part], *, remove: bool = False, private: bool = False) -> list[Change]:
    """The changes that the parts need. A new `private` file is for its owner alone."""
    by_path: dict[Path, list[Part]] = {}
    for part in parts:
        by_path.setdefault(part.path, []).append(part)
    changes = [_plan_file(path, shares, remove, private) for path, shares in by_path.items()]
    return [change for change in changes if change.after != change.before]


def _plan_file(path: Path, parts: list[Part], remove: bool, private: bool) -> Change:
    try:
        before = path.read_bytes().decode() if path.exists() else ""
        return Change(path, before, _edit(path, before, parts, remove), private)
    except OSError as error:
        raise Invalid(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else error
        raise Invalid(f"{path} was left alone: {cause}. Mend it and try again.") from error


def _edit(path: Path, before: str, parts: list[Part], remove: bool) -> str:
    """Let the parts see plain text, and give the file back its own mark and line ends."""
    bom = BOM if before.startswith(BOM) else ""
    newline = "\r\n" if 0 < before.count("\n") == before.count("\r\n") else "\n"
    text = plain = before.removeprefix(bom).replace(newline, "\n")
    for part in parts:
        text = part.remove(text) if remove else part.add(text)
    if text == plain:
        return before
    if not text.strip():
        # A link belongs to the user's dotfiles, so it outlives its content.
        emptied = "{}\n" if path.suffix in (".json", ".jsonc") else "\n"
        return emptied if path.is_symlink() else ""
    return bom + text.replace("\n", newline)


def _replace(path: Path, text: str, private: bool) -> None:
    """Swap the whole file at once: a running client may read it at any moment."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(0, "it is read-only")
    path.parent.mkdir(parents=True, exist_ok=True)
    new_mode = PRIVATE if private else None
    write_whole(path, text.encode(), path.stat().st_mode if path.exists() else new_mode)
