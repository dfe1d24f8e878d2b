"""Running `baton`: as the installed program, or in this process, which is many times cheaper."""

import asyncio
import os
import subprocess
import sys
import threading
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

from hub.cli.main import baton

BATON = str(Path(sys.executable).with_name("baton"))

PATIENT_HOOKS = {"PYTHONPATH": str(Path(__file__).with_name("patient"))}
"""With these variables, a hook waits for a hub that is slowed by other work on the machine."""
REAL_DEADLINES = {"PYTHONPATH": ""}
"""Undoes `PATIENT_HOOKS`, for tests in which a hook must give up."""

# These handle signals, or use the standard streams' file descriptors.
_COMMANDS_FOR_A_PROCESS = {"demo", "run", "serve", "start", "stdio", "stop", "tui"}
# A new interpreter reads these once, so setting them here would change nothing.
_START_UP_VARIABLES = ("PYTHON", "LANG", "LC_", "TZ")


def clean_environment(**variables):
    return {k: v for k, v in os.environ.items() if not k.startswith("BATON_")} | variables


def run_baton(*arguments, env, cwd=None, input=None, status=0, in_process=False):
    """Run the command. `status` is the exit status to expect, or None for any.

    `in_process` is for commands that start no hub. It yields to whatever needs a real process.
    """
    words = [str(argument) for argument in arguments]
    run = _run_here if in_process and _can_run_here(words, env) else _run_installed
    done = run(words, env, cwd or Path.cwd(), input or "")
    assert status in (None, done.returncode), f"{done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def _run_installed(words, env, cwd, input):
    return subprocess.run(
        [BATON, *words], env=env, cwd=cwd, input=input, capture_output=True, encoding="utf-8"
    )


def _run_here(words, env, cwd, input):
    variables = dict.fromkeys(os.environ) | {name: str(value) for name, value in env.items()}
    with chdir(cwd):
        result = CliRunner().invoke(baton(), words, input, variables, catch_exceptions=False)
    return subprocess.CompletedProcess(words, result.exit_code, result.stdout, result.stderr)


def _can_run_here(words, env):
    """The folder, environment and streams belong to the whole process, so one thread has them."""
    usual = os.environ | PATIENT_HOOKS
    return (
        _COMMANDS_FOR_A_PROCESS.isdisjoint(words[:1])
        and "-" not in words  # It reads standard input as a file.
        and all(
            env[name] == usual.get(name) for name in env if name.startswith(_START_UP_VARIABLES)
        )
        and threading.current_thread() is threading.main_thread()
        and not _has_event_loop()
    )


def _has_event_loop():
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
