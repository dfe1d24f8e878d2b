"""Brings every spelling of a path to one form, and tells whether two spell one checkout."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from hub.base.names import fold
from hub.base.paths.patterns import ANY_DEPTH, expand_braces
from hub.base.redaction.masking import MASK
from hub.errors import Invalid

MAX_PATH_LENGTH = 1024
AFTER_EVERY_CHARACTER = "\U0010ffff"
"""Ends a search for everything with some start. No path may contain it."""

_FORBIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\U0010ffff]")
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/|[A-Za-z]:$|~/|file:/")
_PLAIN = re.compile(r"[\w@-][\w.-]*(?:/[\w-][\w.-]*)*")


def normalise(path: str, checkout: str = "") -> str:
    """`path` relative to the checkout, as it is shown: without `.`, `..`, `//` or `\\`."""
    if len(path) > MAX_PATH_LENGTH:
        raise Invalid(f"A path has {len(path):,} characters, and the limit is 1,024.")
    if _PLAIN.fullmatch(path) and unicodedata.is_normalized("NFC", path):
        return path
    text = _with_slashes(path)
    if not text or _FORBIDDEN.search(text):
        raise Invalid(f"{path[:80]!r} is not a path: it is empty or has a control character.")
    segments = _resolve(text, path)
    if _ABSOLUTE.match(text):
        segments = _inside(checkout, segments, path)
    if ".." in segments:
        raise _outside(path, "climbs out of the checkout")
    is_folder = text.endswith(("/", "/.", "/..")) and segments[-1:] != [ANY_DEPTH]
    ending = "/" if is_folder else ""
    relative = "/".join(segments) + ending if segments else ANY_DEPTH
    if relative != relative.strip():
        raise Invalid(f"{path[:80]!r} starts or ends with a space. Write `?` in its place.")
    # What looked like a credential is gone, so the lease must cover whatever stood there.
    relative = relative.replace(MASK, "*")
    for spelling in expand_braces(relative):
        if _ABSOLUTE.match(spelling) or ".." in spelling.split("/"):
            raise _outside(path, "has an alternative that is absolute or climbs")
    return relative


def normalise_all(paths: Iterable[str], checkout: str = "") -> list[str]:
    """Each distinct path, in order."""
    distinct: dict[str, str] = {}
    for path in paths:
        relative = normalise(path, checkout)
        distinct.setdefault(index_key(relative), relative)
    return list(distinct.values())


def as_file(name: str) -> str:
    """A real file's relative name, spelled so that no character of it widens or evades a lease."""
    braces = "{}" if "," in name else ""
    special = rf"[*\\{braces}]|{_FORBIDDEN.pattern}|^\s|\s$|^~(?=/)|:(?=/|$)"
    return re.sub(special, "?", name)


@lru_cache(maxsize=4096)  # A large claim asks for each of its paths several times.
def index_key(relative: str) -> str:
    """A normalised path as it is compared."""
    return fold(relative + ANY_DEPTH if relative.endswith("/") else relative)


def same_checkout(machine: str, folder: str, other_machine: str, other_folder: str) -> bool:
    """Whether two places may be one checkout. What is unknown may be the same."""
    unknown_folder = not (folder and other_folder)
    return same_machine(machine, other_machine) and (
        unknown_folder or same_folder(folder, other_folder)
    )


def same_machine(one: str, other: str) -> bool:
    """A machine gives all its names, with commas between. One shared name is enough."""
    if one == other or not (one and other):
        return True
    return not set(fold(one).split(",")).isdisjoint(fold(other).split(","))


def same_folder(one: str, other: str) -> bool:
    """Whether two absolute paths spell one folder."""
    return one == other or _folded(one) == _folded(other)


def first_host_name(machine: str) -> str:
    """The one of a machine's names that never changes and that people know."""
    return machine.partition(",")[0]


def _with_slashes(path: str) -> str:
    text = unicodedata.normalize("NFC", path.strip()).replace("\\", "/")
    return re.sub(r"^//\?/(UNC/)?", lambda match: "//" if match[1] else "", text)


def _resolve(text: str, path: str) -> list[str]:
    segments: list[str] = []
    for segment in text.split("/"):
        if segment == ".." and segments and segments[-1] != "..":
            undone = segments.pop()
            if undone == ANY_DEPTH or ("," in text and re.search("[{}]", undone)):
                raise Invalid(f"{path[:200]!r} has `..` after `**` or braces. Spell it without.")
        elif segment not in ("", "."):
            segments.append(segment)
    return segments


def _folded(checkout: str) -> list[str]:
    return _without_mount(_resolve(fold(_with_slashes(checkout)), checkout))


def _without_mount(segments: list[str]) -> list[str]:
    """One spelling for a folder that Windows, WSL or macOS shows under several."""
    match segments:
        case ["wsl$" | "wsl.localhost", _, *rest] | ["system", "volumes", "data", *rest]:
            return _without_mount(rest)
        case ["private", "tmp" | "var", *_]:
            return segments[1:]
        case ["mnt" | "cygdrive", drive, *rest] | [drive, *rest] if len(drive) == 1:
            return [f"{drive}:", *rest]
    return segments


def _inside(checkout: str, segments: list[str], path: str) -> list[str]:
    if not _ABSOLUTE.match(_with_slashes(checkout)):
        raise _outside(path, "is absolute, and no absolute `checkout` was given to boot")
    root = _folded(checkout)
    folded = _without_mount([fold(segment) for segment in segments])
    if folded[: len(root)] != root:
        raise _outside(path, f"is outside the checkout {checkout!r}")
    depth_below_root = len(folded) - len(root)
    return segments[len(segments) - depth_below_root :]


def _outside(path: str, cause: str) -> Invalid:
    return Invalid(
        f"{path[:200]!r} {cause}. Give a path relative to the checkout, such as src/app.py.",
        "path_outside_checkout",
    )
