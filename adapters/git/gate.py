"""`baton-hook git`: refuse a commit of files that someone else has leased."""

import os
import sys

from adapters.git.install import REFUSED
from adapters.hooks.chat import SHELL, in_requests, machine_name_for
from adapters.hooks.local_hub import call, find_hub
from adapters.hooks.scratch import age, every_chat
from adapters.hooks.transport import HubError
from hub.base.discovery.checkout import EnrolledCheckout, find_enrolled
from hub.base.discovery.environment import login_name, named_chats, persons_chat
from hub.base.discovery.git import changed_files
from hub.base.discovery.hub_address import setting
from hub.base.discovery.layout import find_work_tree
from hub.base.discovery.machine import this_machine
from hub.errors import Invalid

# These commits stage what others wrote elsewhere, which is not the committer's edit.
MERGING = ("MERGE_HEAD", "SQUASH_MSG", "rebase-merge", "rebase-apply")
LONGEST_COMMAND_SECONDS = 3600
LISTED = 12


def check_commit(folder: str) -> int:
    try:
        obstacles = _obstacles(folder)
    except (HubError, Invalid, ValueError, OSError) as error:
        cause = str(error).rstrip(".")
        print(f"Baton: this commit is unchecked, because {cause}.", file=sys.stderr)
        return 0
    if not obstacles:
        return 0
    print(
        "Baton: this commit is refused. It has files that another session holds:",
        *(f"- {obstacle}." for obstacle in obstacles[:LISTED]),
        *([f"- and {len(obstacles) - LISTED} more"] if len(obstacles) > LISTED else []),
        "Unstage them with `git restore --staged FILE`, or wait until they are released.",
        "If these leases are yours, name your session: BATON_SESSION=... git commit",
        sep="\n",
        file=sys.stderr,
    )
    return REFUSED


def _obstacles(folder: str) -> list[str]:
    checkout, tree = find_enrolled(folder), find_work_tree(folder)
    if checkout is None or tree is None or tree.git_dir is None:
        return []
    if any(os.path.exists(os.path.join(tree.git_dir, name)) for name in MERGING):
        return []
    staged = [tree.name_in(checkout.root, name) for name in changed_files(folder, "--cached")]
    hub = find_hub()
    machine = machine_name_for(hub, this_machine(checkout))
    person = persons_chat(login_name(), machine, checkout.root)
    request = {
        "project": checkout.project,
        "machine": machine,
        "checkout": checkout.root,
        "committer": setting("SESSION"),
        "chats": [*_agents(checkout), person],
    }
    obstacles = []
    for paths in in_requests(staged):
        obstacles += call(hub, "check_commit", request | {"paths": paths})["obstacles"]
    return list(dict.fromkeys(obstacles))


def _agents(checkout: EnrolledCheckout) -> list[str]:
    """The chats that may be committing, likeliest first.

    The environment can point to several: Gemini names no chat, and an agent that another one
    started inherits its variables. The hook's notes of running commands decide between them.
    """
    environ = os.environ
    named = named_chats(environ)
    pointers = (*named, "gemini-cli:") if "GEMINI_CLI" in environ else tuple(named)
    running = sorted(
        (checkout.root not in command["commits"], seconds, command["chat"])
        for scratch in every_chat()
        for name, command in scratch.all(SHELL).items()
        if (seconds := age(os.path.join(scratch.folder, name))) < LONGEST_COMMAND_SECONDS
    )
    pointed_to = [chat for _, _, chat in running if chat.startswith(pointers)]
    committing = [chat for does_not_commit, _, chat in running if not does_not_commit]
    return list(dict.fromkeys(pointed_to + named + committing))[:20]
