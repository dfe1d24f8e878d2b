"""Replaces files that show what they should not: erased text, or plain text among encrypted."""

from adapters.sync.files import PLAIN
from adapters.sync.outgoing import export_new
from adapters.sync.run import Run
from hub.base.quoting import names


def scrub(run: Run, project: str, recipients: list[str], *, tracked_too: bool) -> None:
    """What git already has is left alone unless the user asks, since merges rely on that."""
    known = {name: each for name, each in run.index.files().items() if each.project == project}
    faults = {
        "Erased text is still in": run.index.tainted(project),
        "Text that is not encrypted is still in": [
            name for name in sorted(known) if recipients and name.endswith(PLAIN)
        ],
    }
    faulty = {name for found in faults.values() for name in found}
    kept = run.folder.tracked() if faulty and not tracked_too else set()
    doomed = {name for name in faulty - kept if known[name].settled}
    for name in doomed:
        run.index.drop_file(name, project)
    if doomed:
        export_new(run, project, recipients, lambda: True)
    for name in sorted(doomed):  # Only now, when all else that they held is in other files.
        (run.folder.records / name).unlink()
        run.outcome.removed.append(name)
    for fault, found in faults.items():
        if left := [name for name in found if name not in doomed]:
            run.outcome.notes.append(
                f"{fault} {names(left, 3)}. `baton sync --scrub` replaces such files; git's "
                "history keeps them until you rewrite it."
            )
