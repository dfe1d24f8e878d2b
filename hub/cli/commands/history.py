"""Reading the ledger in a terminal, and exporting it."""

import io
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
import msgspec

from hub.base.files import whole_file
from hub.base.quoting import name
from hub.cli.commands.options import chosen, filter_options, personal_option
from hub.cli.context import Here, in_project, json_option, session_option
from hub.cli.generated import send
from hub.cli.output import say, say_json, show, warn
from hub.engine.request import MAX_ITEMS
from hub.errors import Invalid
from hub.ledger.entry import Entry
from hub.oversight.history import reading
from hub.oversight.history.reading import LedgerPage, entry_grid, maker, when

_FORMATS = {".csv": "csv", ".md": "markdown", ".markdown": "markdown"}
_all_option = click.option("--all", "-a", "unfold", is_flag=True, help="Show routine entries too.")


@click.command()
@filter_options
@click.option("--limit", "-n", type=int, help="At most this many entries. [default: 50]")
@click.option("--cursor", help="Go on from where the last page ended.")
@click.option("--order", type=click.Choice(["newest", "oldest"]), help="Which page comes first.")
@_all_option
@click.option("--follow", "-f", is_flag=True, help="Keep printing entries as they come.")
@personal_option
@json_option
@session_option
@in_project
def ledger(here: Here, unfold: bool, follow: bool, as_json: bool, **options: Any) -> None:
    """Read the project's history: who did what, when and why.

    Routine entries, such as claims and releases, are folded away unless you add --all, --kind or
    --json.
    """
    sent = chosen(here, options) | {"fold": not (unfold or as_json or options["kind"])}
    if follow and any(options[flag] for flag in ("until", "cursor", "order", "personal")):
        raise click.UsageError(
            "--follow does not go with --until, --cursor, --order or --personal."
        )

    def fetch(**changed: Any) -> LedgerPage:
        page = send(here, reading.ledger, sent | changed)
        for notice in page.notices:
            warn(notice.line())
        return page

    if follow:
        _follow(here, fetch, _say_json_line if as_json else _say_line)
    elif as_json:
        say_json(fetch())
    else:
        _show_page(fetch(), sent["fold"])


def _show_page(page: LedgerPage, folded: bool) -> None:
    # The newest entry comes last, next to the prompt.
    entries = sorted(page.entries, key=lambda entry: entry.index)
    title = f"Entries{page.period()}" if page.period() else ""
    show([entry_grid(entries, title, f"No entries match{page.period()}.")])
    hints = [f"For more, add --cursor {page.cursor}."] if page.cursor else []
    if folded and len(entries) < page.size:
        hints.append("Routine entries, such as claims, are folded; --all shows them.")
    if hints:
        warn(" ".join(hints))


def _say_line(entry: Entry) -> None:
    say(f"#{entry.index}  {when(entry.at)}  {name(maker(entry))}  {entry.line}")


def _say_json_line(entry: Entry) -> None:
    say(msgspec.json.encode(entry).decode())


def _follow(here: Here, fetch: Callable[..., LedgerPage], report: Callable[[Entry], None]) -> None:
    """The feed only says when to look. Entries come from `ledger`, so the same filters apply."""
    page = fetch()
    for entry in reversed(page.entries):
        report(entry)
    seen = page.size - 1
    try:
        for event in here.connection.follow(page.project, seen):
            while seen < event["index"]:
                page = fetch(order="oldest", cursor=str(seen) if seen >= 0 else "", limit=MAX_ITEMS)
                for entry in page.entries:
                    report(entry)
                seen = int(page.cursor or max(page.size - 1, event["index"]))
    except KeyboardInterrupt:
        return


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False))
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "csv", "markdown"], case_sensitive=False),
    help="By default, that of the file's name, or else jsonl.",
)
@click.option("--output", "-o", type=click.Path(dir_okay=False), help="The same as FILE.")
@filter_options
@_all_option
@personal_option
@in_project
def export(
    here: Here,
    file: str | None,
    output: str | None,
    form: str | None,
    unfold: bool,
    personal: bool,
    **options: Any,
) -> None:
    """Write the ledger to FILE or standard output.

    A whole ledger in jsonl is signed: `baton verify FILE` checks it with no hub, and `baton import`
    reads it. Markdown folds routine entries away unless you add --all.
    """
    # Imported here to keep `baton ledger` quick to start.
    from hub import app
    from hub.cli.export_formats import WRITERS, Download
    from hub.cli.progress import progress_bar

    app.register_ledger()
    path = Path(target) if (target := output or file or "-") != "-" else None
    if path and not path.parent.is_dir():
        raise Invalid(f"There is no folder {path.parent} to write {path.name} in.")
    form = form or _FORMATS.get(path.suffix.lower() if path else "", "jsonl")
    filters = chosen(here, options)
    scope = {"project": here.project, "personal": personal}
    download = Download(
        here.connection, scope, filters | {"fold": form == "markdown" and not unfold}
    )
    with ExitStack() as stack:
        report = stack.enter_context(
            progress_bar("Exporting", shown=bool(path) or not sys.stdout.isatty())
        )
        raw = stack.enter_context(_opened(path)) if path else sys.stdout.buffer
        out = io.TextIOWrapper(raw, encoding="utf-8", newline="")
        stack.callback(out.detach)
        WRITERS[form](
            out, download.log, download.lines(report, signed=form == "jsonl" and not filters)
        )
    if path:
        warn(f"Wrote {download.count:,} entries to {path}.")
    if download.unsigned:
        warn(f"The export is not signed. {download.unsigned}")


def _opened(path: Path) -> Any:
    """A file is replaced only by a whole export. A pipe or device cannot be replaced."""
    return path.open("wb") if path.exists() and not path.is_file() else whole_file(path.resolve())
