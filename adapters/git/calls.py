"""Find the git commands in a shell script, and the folder that each would run in."""

import itertools
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from adapters.git.shell_words import ENTER, LEAVE, UNKNOWN, simple_commands

KEYWORDS = {"!", "{", "if", "then", "elif", "else", "while", "until", "do"}
WRAPPERS = {"command", "env", "exec", "nice", "nohup", "sudo", "time", "timeout", "xargs"}
SHELLS = {"sh", "bash", "zsh", "dash", "ksh"}
PROGRAMS = {"git", "cd", "pushd", "eval", *SHELLS}
OPTIONS_WITH_VALUE = {"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}
ASSIGNMENT = re.compile(r"\w+=")
DEEPEST_SCRIPT = 4
LONGEST_FOLDER = 4096


class GitCall(NamedTuple):
    folder: str
    command: str
    arguments: list[str]


def git_calls(script: str, cwd: str, depth: int = 0) -> Iterator[GitCall]:
    outer: list[str] = []
    previous = cwd
    for words in simple_commands(script):
        if words is ENTER:
            outer.append(cwd)
        elif words is LEAVE:
            cwd = outer.pop()
        program, arguments = _unwrap(words)
        if program == "git":
            yield from _git_call(arguments, cwd)
        elif program in ("cd", "pushd"):
            target = arguments[-1] if arguments else "~"
            previous, cwd = cwd, previous if target == "-" else _enter(cwd, target)
        elif program == "popd":
            cwd = previous
        elif depth < DEEPEST_SCRIPT and (inner := _inner_script(program, arguments)):
            yield from git_calls(inner, cwd, depth + 1)


def _unwrap(words: list[str]) -> tuple[str, list[str]]:
    """The program and its arguments, behind keywords, assignments and the likes of `sudo`."""
    wrapped = False
    for index, word in enumerate(words):
        program = word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
        if word in KEYWORDS or ASSIGNMENT.match(word):
            continue
        wrapped |= program in WRAPPERS
        if program in PROGRAMS or not wrapped:
            added_by_xargs = [UNKNOWN] if "xargs" in words[:index] else []
            return program, words[index + 1 :] + added_by_xargs
    return "", []


def _inner_script(program: str, arguments: list[str]) -> str | None:
    if program == "eval":
        return " ".join(arguments)
    if program in SHELLS:
        for option, script in itertools.pairwise(arguments):
            if re.fullmatch(r"-[a-z]+", option) and "c" in option:
                return script
    return None


def _git_call(arguments: list[str], folder: str) -> Iterator[GitCall]:
    words = iter(arguments)
    for word in words:
        if not word.startswith("-"):
            yield GitCall(folder, word, list(words))
        elif word in OPTIONS_WITH_VALUE:
            value = next(words, "")
            folder = _enter(folder, value) if word == "-C" else folder


def _enter(cwd: str, target: str) -> str:
    """Where `cd` leads. If only the shell can know, assume that it stays in this checkout."""
    if "$" in target or "\0" in target:
        return cwd
    folder = os.path.normpath(os.path.join(cwd, os.path.expanduser(target)))
    return folder if len(folder) <= LONGEST_FOLDER else cwd
