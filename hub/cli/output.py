"""Prints for people. Whatever agents wrote stays text: no escape codes, no markup."""

import shutil
import sys
from collections.abc import Iterable

import click
import msgspec

from hub.base.quoting import clip, printable
from hub.engine.result import Grid, Result

_LONGEST_CELL = 600


def say(text: str) -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    click.echo(printable(text), err=True)


def say_json(content: object) -> None:
    """ASCII only, so that no terminal or pipe's encoding changes it."""
    import json

    click.echo(json.dumps(msgspec.to_builtins(content), indent=2))


def show(blocks: Iterable[str | Grid]) -> None:
    for block in blocks:
        if isinstance(block, str):
            say(block)
        elif block.rows:
            _show_grid(block)
        elif block.empty:
            say(block.empty)


def show_result(result: Result) -> None:
    show(result.for_terminal())
    for notice in result.notices:
        warn(notice.line())


def _show_grid(grid: Grid) -> None:
    from hub.cli.grid import lay_out

    rows = [[printable(clip(str(cell), _LONGEST_CELL)) for cell in row] for row in grid.rows]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    heading, *lines = lay_out([grid.columns, *rows], room)
    if grid.title:
        click.secho(f"\n{printable(grid.title)}", bold=True)
    click.secho(heading, dim=True)
    click.echo("\n".join(lines))
