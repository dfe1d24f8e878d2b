"""Inspects a large log in a process of its own, where it cannot hold the hub's interpreter lock.

It reads a job, then writes lines of JSON: counts of entries, and last a verdict or an error.
"""

import asyncio
import os
import sys

import click
import msgspec

from hub import app
from hub.base.settings import Settings
from hub.errors import BatonError
from hub.oversight.verification.inspection import Job, inspect
from hub.storage.database import choose_database

_NICENESS = 10


def _report(line: object) -> None:
    """If the hub has gone, this fails and so ends the process."""
    sys.stdout.buffer.write(msgspec.json.encode(line) + b"\n")
    sys.stdout.buffer.flush()


async def _work(job: Job) -> None:
    database = choose_database(Settings())
    try:
        async with database.opened():
            # Opening and mending hold the write lock, so they run at normal priority.
            if hasattr(os, "nice") and not job.mend:
                os.nice(_NICENESS)
            _report(await inspect(database, job, _report))
    except BatonError as error:
        _report(error.message)


@click.command(hidden=True)
def inspect_worker() -> None:
    app.register_ledger()
    asyncio.run(_work(msgspec.json.decode(sys.stdin.buffer.read(), type=Job)))
