"""Progress bars, and calling an operation that reports to one."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from hub.base.quoting import name
from hub.client.wire import Lines, Target, stream, unreachable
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


class _Update(msgspec.Struct):
    """One line of the answer. It has one of these."""

    progress: Progress | None = None
    result: Verification | None = None
    error: dict[str, Any] | None = None


def watch(
    target: Target, operation: str, arguments: dict[str, Any], report: Callable[[Progress], None]
) -> Verification:
    """Call `verify` or `rebuild`, for however long it takes."""
    lines = Lines()
    for chunk in stream(target, f"/api/{operation}/progress", arguments):
        for line in lines.add(chunk):
            try:
                update = msgspec.json.decode(line, type=_Update)
            except msgspec.DecodeError as error:
                raise unreachable(target, error) from error
            if update.error:
                raise from_response(**update.error)
            if update.result:
                return update.result
            if update.progress:
                report(update.progress)
    raise Unavailable("The hub hung up before it had finished. Try again.")
