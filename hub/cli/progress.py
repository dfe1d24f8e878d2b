"""Progress bars, and calling an operation that reports to one."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPException
from typing import Any

import msgspec

from hub.base.quoting import name
from hub.client.wire import Target, check, open_connection, prepare, unreachable
from hub.errors import Unavailable, from_response
from hub.oversight.verification.operations import Verification
from hub.oversight.verification.verdict import Progress


@contextmanager
def progress_bar(verb: str, *, shown: bool = True) -> Iterator[Callable[[Progress], None]]:
    """On standard error, if that is a terminal. It leaves nothing behind."""
    if not (shown and sys.stderr.isatty()):
        yield lambda progress: None
        return
    from rich import progress as rich
    from rich.console import Console

    label = rich.TextColumn("{task.description}", markup=False)
    columns = label, rich.BarColumn(), rich.TaskProgressColumn(), rich.TimeRemainingColumn()
    console = Console(stderr=True)
    with rich.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(verb, total=None)
        yield lambda p: bar.update(
            task, description=f"{verb} {name(p.project)}", completed=p.checked, total=p.size
        )


class _Beat(msgspec.Struct):
    progress: Progress | None = None
    result: Verification | None = None
    error: dict[str, Any] | None = None


def watch(
    target: Target, operation: str, arguments: dict[str, Any], tell: Callable[[Progress], None]
) -> Verification:
    """Call `verify` or `rebuild`, for however long it takes."""
    request = prepare(target, f"{operation}/progress", arguments, exact=False)
    try:
        with closing(open_connection(target.url)) as socket:
            socket.request("POST", request.path, request.body, request.headers)
            response = socket.getresponse()
            if response.status != 200:
                check(target, response.status, response.read())
            for line in response:
                beat = msgspec.json.decode(line, type=_Beat)
                if beat.error:
                    raise from_response(**beat.error)
                if beat.result:
                    return beat.result
                if beat.progress:
                    tell(beat.progress)
    except (OSError, HTTPException, msgspec.DecodeError) as error:
        raise unreachable(target, error) from error
    raise Unavailable("The hub hung up before it had finished. Try again.")
