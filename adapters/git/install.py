"""Put the commit gate into a repository's pre-commit hook, and take it out again.

The hook gets one line that names no path of this machine, since `core.hooksPath` may be a folder
that is committed or that other repositories share. The line runs a script in git's own folder,
and does nothing where that script is absent.
"""

import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path

from hub.base.discovery.git import git, git_problem
from hub.base.discovery.hub_address import home
from hub.base.discovery.layout import find_work_tree
from hub.base.files import write_whole

REFUSED = 3  # Not 1, which is also how a broken installation exits.
SCRIPT = "baton-gate"
CALL = (
    f'baton_gate="$(git rev-parse --git-common-dir)/{SCRIPT}"; '
    '[ ! -f "$baton_gate" ] || sh "$baton_gate" || exit 1 # added by `baton setup git`\n'
).encode()
SHEBANG = b"#!/bin/sh\n"
KEPT = "pre-commit.before-baton"
RUN_KEPT = f'kept="$(dirname "$0")/{KEPT}"; [ ! -x "$kept" ] || exec "$kept" "$@"\n'.encode()
USED_BY = b"# Baton's gate is used by "
SHELL_SCRIPT = re.compile(rb"#![^\n]*\b(?:ba|da|z|k)?sh\b[^\n]*\n")


class GateError(Exception):
    """The gate cannot be installed or removed."""


class _GateFiles:
    def __init__(self, folder: str) -> None:
        if problem := git_problem():  # An old git would print the option back, and not fail.
            raise GateError(problem)
        options = ("--git-common-dir", "--git-path", "hooks")
        tree = find_work_tree(os.path.realpath(folder))
        answer = git(tree.top, "rev-parse", "--path-format=absolute", *options) if tree else None
        if tree is None or answer is None:
            raise GateError(f"{folder} is not in a git work tree. Run `git init` there first.")
        top = Path(tree.top)
        common, hooks = map(Path, answer.split("\n"))
        self.script, self.hook, self.kept = common / SCRIPT, hooks / "pre-commit", hooks / KEPT
        # In a shared hook, each repository signs, so that the last to leave removes the line.
        shared = not hooks.is_relative_to(top) and not hooks.is_relative_to(common)
        self.signature = USED_BY + os.fsencode(common) + b"\n" if shared else b""


def gate_installed(folder: str) -> bool:
    try:
        files = _GateFiles(folder)
    except GateError:
        return False
    return files.script.exists() and CALL in _read(files.hook) and os.access(files.hook, os.X_OK)


def install_gate(folder: str, program: str, *, dry_run: bool = False) -> list[str]:
    """Install the gate that runs `program`, and describe each change."""
    files, changes = _GateFiles(folder), _Changes(dry_run)
    hook, text = files.hook, _read(files.hook)
    if CALL not in text:
        shebang = SHELL_SCRIPT.match(text)
        if not os.path.lexists(hook):
            text = SHEBANG + CALL
        elif shebang and os.access(hook, os.X_OK) and not hook.is_symlink():
            # In place, since hook managers find their work by the script's own name.
            text = shebang[0] + CALL + text[shebang.end() :]
        elif os.path.lexists(files.kept):
            raise GateError(f"Both {hook} and {files.kept} exist. Remove the one you do not use.")
        else:
            changes.move(hook, files.kept)
            text = SHEBANG + CALL + RUN_KEPT
    if files.signature not in text:
        text = text.replace(CALL, CALL + files.signature)
    changes.write(hook, text)
    run = shlex.quote(Path(program).as_posix())
    # A git client that was started from the desktop has none of the shell's variables.
    script = f'[ -n "$BATON_HOME" ] || export BATON_HOME={shlex.quote(home())}\n'
    script += f"[ -x {run} ] || exit 0\n{run} git\n[ $? -ne {REFUSED} ]\n"
    changes.write(files.script, SHEBANG + os.fsencode(script))
    return changes.lines


def remove_gate(folder: str, *, dry_run: bool = False) -> list[str]:
    files, changes = _GateFiles(folder), _Changes(dry_run)
    text = _read(files.hook).replace(files.signature, b"")
    if CALL in text:
        if USED_BY not in text:
            text = text.replace(CALL, b"")
        if text == SHEBANG + RUN_KEPT and os.path.lexists(files.kept):
            changes.move(files.kept, files.hook)
        elif text in (SHEBANG, SHEBANG + RUN_KEPT):
            changes.delete(files.hook)
        else:
            changes.write(files.hook, text)
    if files.script.exists():
        changes.delete(files.script)
    return changes.lines


class _Changes:
    def __init__(self, dry_run: bool) -> None:
        self.dry_run = dry_run
        self.lines: list[str] = []

    def write(self, path: Path, text: bytes) -> None:
        if _read(path) != text or not os.access(path, os.X_OK):
            verb = "change" if path.exists() else "create"
            self._make(f"{verb} {path}", lambda: _write_executable(path, text))

    def move(self, source: Path, target: Path) -> None:
        self._make(f"rename {source} to {target.name}", lambda: source.replace(target))

    def delete(self, path: Path) -> None:
        self._make(f"delete {path}", path.unlink)

    def _make(self, line: str, change: Callable[[], object]) -> None:
        self.lines.append(line)
        try:
            if not self.dry_run:
                change()
        except OSError as error:
            advice = "Check that the hooks folder (`core.hooksPath`) is one you can write to."
            raise GateError(f"Cannot {line}: {error.strerror}. {advice}") from error


def _write_executable(path: Path, text: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path.resolve(), text, path.stat().st_mode | 0o100 if path.exists() else 0o755)


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
