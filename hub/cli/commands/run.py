"""`baton run`: a command that runs only while it holds its leases."""

import os
import shutil
import signal
import subprocess
import threading
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

import click

from hub.base.discovery.environment import login_name
from hub.base.quoting import clip, names
from hub.cli.context import Here, project_option
from hub.cli.output import warn
from hub.errors import BatonError

if TYPE_CHECKING:
    from hub.client.holding import Hold

_SECONDS_TO_STOP = 10


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--claim", "paths", multiple=True, required=True, metavar="PATH", help="Repeatable.")
@click.option("--reason", help="Shown to others; by default, the program's name.")
@click.option("--wait", type=click.FloatRange(0), default=0, help="Seconds to queue.")
@click.option(
    "--ttl",
    type=click.IntRange(1),
    default=60,
    show_default=True,
    help="Seconds that the leases outlive a crash of this command.",
)
@click.option("--keep-going", is_flag=True, help="Let the command finish if a lease is lost.")
@click.argument("command", nargs=-1, required=True)
@click.option("--session", metavar="ID", help="Hold them in this session, not in a new one.")
@project_option
def run(
    project: str | None,
    session: str | None,
    paths: tuple[str, ...],
    reason: str | None,
    wait: float,
    ttl: int,
    keep_going: bool,
    command: tuple[str, ...],
) -> None:
    """Run COMMAND while holding leases, and release them after it.

    It exits with the command's status, or with 1 if the claim is refused or a lease is lost. A
    command that loses its lease is stopped. It gets BATON_SESSION and BATON_FENCING_TOKEN.
    """
    from hub.client.holding import LeaseLost, LeaseRefused

    here = Here(project, session)
    client, children = here.client, list[subprocess.Popen[bytes]]()
    stopping = threading.Lock()
    reason = reason or f"running {os.path.basename(command[0])}"

    def on_lost(hold: "Hold") -> None:
        warn(f"baton: the lease on {names(hold.paths)} was lost. {hold.lost}")
        for child in () if keep_going else children:
            _stop(child, stopping)

    def leave(session: str) -> None:
        with suppress(BatonError):
            client.leave(session=session)

    with ExitStack() as stack:
        if not session:
            # Not BATON_SESSION: two runs that inherit it must still exclude each other.
            agent = f"{clip(login_name(), 50)}-run"
            place: dict[str, Any] = here.place()
            attached = client.attach(project=here.project, agent=agent, task=reason, **place)
            session = attached.session or ""
            stack.callback(leave, session)
        program = [shutil.which(command[0]) or command[0], *command[1:]]  # Finds npm.cmd too.
        wanted = [here.relative(path) for path in paths]
        try:
            with client.hold(
                wanted,
                session=session,
                reason=reason,
                ttl=ttl,
                wait=wait,
                on_lost=on_lost,
                on_notice=lambda notice: warn(f"baton: {notice.line()}"),
            ) as hold:
                given = {"BATON_SESSION": session, "BATON_FENCING_TOKEN": str(hold.token)}
                children.append(subprocess.Popen(program, env=os.environ | given))
                status = _wait_for(children[0], stopping)
        except LeaseRefused as refusal:
            warn(refusal.message)
            status = 1
        except LeaseLost:
            status = 1
    raise SystemExit(status)


def _wait_for(child: subprocess.Popen[bytes], stopping: threading.Lock) -> int:
    """Signals go to the command, since its leases must last until it has ended."""
    signal.signal(
        signal.SIGTERM, lambda *_: threading.Thread(target=_stop, args=(child, stopping)).start()
    )
    signal.signal(signal.SIGINT, lambda *_: None)  # The terminal sends it to the command too.
    status = child.wait()
    with stopping:
        return status if status >= 0 else 128 - status


def _stop(child: subprocess.Popen[bytes], stopping: threading.Lock) -> None:
    """End the command, and every process that it has started."""
    import psutil

    with stopping, suppress(psutil.NoSuchProcess):
        alive = psutil.Process(child.pid).children(recursive=True)
        child.terminate()
        for end in (psutil.Process.terminate, psutil.Process.kill):
            for process in alive:
                with suppress(psutil.Error):
                    end(process)
            _, alive = psutil.wait_procs(alive, _SECONDS_TO_STOP)
        with suppress(subprocess.TimeoutExpired):
            child.wait(_SECONDS_TO_STOP)
        child.kill()
