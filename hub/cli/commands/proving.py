"""Verifying, proving and rebuilding."""

import os
import sys
from collections.abc import Iterator
from typing import IO, Any

import click

from hub.cli.commands.options import personal_option
from hub.cli.context import Here, in_project, json_option
from hub.cli.generated import send
from hub.cli.output import say, say_json, show_result, warn
from hub.client.target import require_named_database
from hub.engine.operation import AnyOperation
from hub.engine.result import Result
from hub.errors import Invalid
from hub.oversight.verification import proving
from hub.oversight.verification.operations import Verification
from hub.oversight.verification.verdict import Progress

_TEXT = click.File(encoding="utf-8-sig")
_every_project = click.option(
    "--project", "-p", metavar="NAME", help="By default, every log that your token reaches."
)


def _call(here: Here, operation: AnyOperation, **sent: Any) -> Any:
    return send(here, operation, sent)


def _report(result: Result, as_json: bool) -> None:
    say_json(result) if as_json else show_result(result)
    if result.refused():
        raise SystemExit(1)


def _watch(here: Here, operation: str, verb: str, **arguments: Any) -> Verification:
    from hub.cli.progress import progress_bar, watch

    require_named_database(here.settings, here.connection.target)
    with progress_bar(verb) as report:
        return watch(here.connection.target, operation, arguments, report)


def _read(file: IO[str]) -> Iterator[str]:
    try:
        yield from file
    except UnicodeError:
        raise Invalid(f"{file.name} is not UTF-8 text. Save it as UTF-8.") from None


@click.command()
@click.argument("file", required=False, type=_TEXT)
@click.option(
    "--checkpoint", "kept", type=_TEXT, multiple=True, help="One from `baton checkpoint`."
)
@click.option("--key", default="", help="Trust only this verifier key.")
@_every_project
@json_option
def verify(
    file: IO[str] | None, kept: list[IO[str]], key: str, project: str | None, as_json: bool
) -> None:
    """Check that nobody changed the ledger, or the tables that follow from it.

    Exits 1, and names the first bad entry, if someone did. With FILE, checks an export or a
    receipt instead, and needs no hub.
    """
    # An empty file must be an error, not the same as no file.
    checkpoints = "".join("".join(_read(each)).rstrip() + "\n" for each in kept)
    if file:
        return _verify_offline(file, checkpoints, key, as_json)
    here = Here(project)
    named = project if checkpoints else here.named_project
    sent = {"project": named, "checkpoint": checkpoints, "key": key}
    return _report(_watch(here, "verify", "Verifying", **sent), as_json)


def _verify_offline(file: IO[str], checkpoints: str, key: str, as_json: bool) -> None:
    from hub import app
    from hub.cli.progress import progress_bar
    from hub.oversight.verification.offline import OfflineVerifier

    app.register_ledger()

    def counted() -> Iterator[str]:
        read = 0
        for number, line in enumerate(_read(file), 1):
            read += len(line)
            if number % 1000 == 0 and (size := os.fstat(file.fileno()).st_size):
                report(Progress(file.name, read, size))
            yield line

    offline = OfflineVerifier(checkpoints, key)
    with progress_bar("Verifying") as report:
        verdict = offline.verify(counted())
    _report(Verification.of([verdict], len(offline.kept)), as_json)
    if offline.leaf and not as_json:
        say(offline.leaf)
    if offline.signer and not (key or checkpoints):
        warn(
            "This shows only that the file is as its signer wrote it. To show whose it is, add "
            f"--checkpoint or --key. The signer's key: {offline.signer.key}"
        )


@click.command()
@_every_project
@json_option
def rebuild(project: str | None, as_json: bool) -> None:
    """Restore the tables from the ledger. Only wrong rows are written; the ledger never is."""
    here = Here(project)
    _report(_watch(here, "rebuild", "Replaying", project=here.named_project), as_json)


def _print_signed(text: str) -> None:
    """A signature covers exact bytes, whatever the terminal's encoding and line ends."""
    sys.stdout.buffer.write(text.encode())


@click.command(help=proving.checkpoint.description)
@click.option("--show-key", is_flag=True, help="Print the key that verifies it instead.")
@personal_option
@json_option
@in_project
def checkpoint(here: Here, show_key: bool, personal: bool, as_json: bool) -> None:
    signed = _call(here, proving.checkpoint, personal=personal)
    if as_json:
        return say_json(signed)
    return _print_signed(f"{signed.key}\n" if show_key else signed.checkpoint)


@click.command(help=proving.prove.description)
@click.argument("index", type=click.IntRange(0))
@personal_option
@json_option
@in_project
def prove(here: Here, index: int, personal: bool, as_json: bool) -> None:
    proof = _call(here, proving.prove, index=index, personal=personal)
    say_json(proof) if as_json else _print_signed(proof.receipt)
