"""The `baton` command."""

import atexit
import gc
import io
import sys
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

import click

from hub import __version__
from hub.cli.output import say_json, warn
from hub.cli.table import COMMANDS, GROUP_HELP, SECTIONS
from hub.errors import BatonError, Invalid


def load(place: str) -> click.Command:
    found = resolve_name(place)
    if isinstance(found, click.Command):
        return found
    from hub.cli.generated import command_for

    return command_for(found)


class Commands(click.Group):
    """Loads only the command that is run."""

    def __init__(self, places: Mapping[str, str], **options: Any) -> None:
        super().__init__(**options)
        self.places = places

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({name.partition(" ")[0] for name in self.places})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        below = {
            name.partition(" ")[2]: place
            for name, place in self.places.items()
            if name.partition(" ")[0] == cmd_name
        }
        if not below.keys() - {""}:
            return load(below[""]) if below else None
        if "" in below:  # `baton conflicts` is `baton conflicts list`.
            below["list"] = below.pop("")
            return _Listing(below, name=cmd_name, help=load(below["list"]).help)
        return Commands(below, name=cmd_name, help=GROUP_HELP.get(cmd_name))

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        known = self.list_commands(ctx)
        if args[0] not in known and not args[0].startswith("-"):
            raise click.NoSuchCommand(args[0], possibilities=known, ctx=ctx)
        return super().resolve_command(ctx, args)


class _Listing(Commands):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names_none = not args or (args[0].startswith("-") and args[0] not in ("-h", "--help"))
        return super().parse_args(ctx, ["list", *args] if names_none else args)


class _Root(Commands):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in SECTIONS.items():
            names = dict.fromkeys(name.partition(" ")[0] for name in section)
            rows = [
                (f"{name:12}", command.get_short_help_str(120))
                for name in names
                if (command := self.get_command(ctx, name)) and not command.hidden
            ]
            with formatter.section(title):
                formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        wants_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (BatonError, OSError) as failure:
            error = failure if isinstance(failure, BatonError) else Invalid(f"{failure}.", "os")
            if wants_json:
                say_json({"error": {"code": error.code, "message": error.message}})
            warn(f"Error: {error.message}")
            ctx.exit(2)  # 1 means that the answer was no.


def baton() -> click.Group:
    root = _Root(
        COMMANDS,
        name="baton",
        help="Coordinate a team of coding agents: file leases, handoffs and a shared brain.",
        epilog="New here? Try `baton demo`, then `baton setup` in a repository.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    return click.version_option(__version__, prog_name="baton")(root)


def main() -> None:
    # Imports and requests leave few cycles. Looking for them is a sixth of a command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A narrow encoding must not crash it.
    baton()(prog_name="baton", windows_expand_args=False)
