"""Assembles the program: its operations, what its ledger holds, and what runs beside the hub.

Some commands need the lists and no hub, so what only a hub needs is imported when one is built.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from adapters.extract.operations import author
from hub.base.settings import Settings
from hub.base.times import Clock
from hub.brain.changes import MEMORIES, MEMORY_FILES, MEMORY_PARENTS, MemoryForgotten, MemorySaved
from hub.brain.operations.editing import edit_memory, forget, forget_memory, unforget
from hub.brain.operations.recall import recall
from hub.brain.operations.remember import remember
from hub.brain.operations.review import memories, search_index, stats
from hub.chats.boot import attach, boot, leave
from hub.chats.events.committing import check_commit
from hub.chats.events.editing import chat_edit
from hub.chats.events.shell import chat_discard, chat_shell, chat_shell_done
from hub.chats.events.turns import chat_call, chat_end, chat_prompt, chat_start, chat_turn_end
from hub.chats.handoff.operations import handoff, handoffs
from hub.chats.status import briefing, status
from hub.engine.operation import AnyOperation, by_name
from hub.engine.project_names import PROJECT_NAMES, ProjectRenamed
from hub.ledger.change import register
from hub.ledger.erasures.changes import (
    ERASURES,
    HIDDEN_TEXTS,
    ErasureAccepted,
    ErasureProposed,
    ErasureRefused,
    ProseErased,
    ProseHidden,
    ProseShown,
)
from hub.ledger.log import ENTRY_PATHS
from hub.oversight.access.sign_ins import sign_in_link
from hub.oversight.access.tokens import (
    confirm_tokens,
    create_token,
    list_tokens,
    revoke_token,
    whoami,
)
from hub.oversight.erasure.erase import erase
from hub.oversight.erasure.proposals import decide_erasures, erasures
from hub.oversight.exchange.operations import add_records, list_records, name_records
from hub.oversight.history.reading import export, ledger
from hub.oversight.history.sessions import sessions
from hub.oversight.history.standup import standup
from hub.oversight.history.timeline import timeline
from hub.oversight.history.why import why
from hub.oversight.verification.operations import last_verified, rebuild, verify
from hub.oversight.verification.proving import checkpoint, prove, prove_growth
from hub.work.conflicts.changes import (
    CONFLICTS,
    CONTESTED,
    ConflictClosed,
    ConflictDecided,
    ConflictEscalated,
    ConflictKept,
    ConflictOpened,
    ConflictTakenOver,
    ConflictWithdrawn,
    ConflictYielded,
)
from hub.work.conflicts.operations import conflicts, decide, resolve
from hub.work.edits import EDITS, FilesDisturbed, FilesEdited
from hub.work.handoffs import HANDOFFS, HandedOff
from hub.work.leases.changes import (
    ABANDONED,
    LEASE_SPANS,
    LEASES,
    LeaseExpired,
    LeaseGranted,
    LeaseReleased,
    LeaseRenewed,
    LeaseReserved,
    LeaseRevoked,
)
from hub.work.leases.operations import break_lease, check, claim, release
from hub.work.messages.notices import NOTICES
from hub.work.messages.operations import MessageSent, message
from hub.work.projects import projects, rename_project
from hub.work.sessions.changes import SESSIONS, SessionEnded, SessionResumed, SessionStarted
from hub.work.todos.changes import (
    TODO_NEEDS,
    TODOS,
    TodoAdded,
    TodoDone,
    TodoDropped,
    TodoOrdered,
    TodoReopened,
    TodoTaken,
)
from hub.work.todos.operations import todo

if TYPE_CHECKING:
    from starlette.routing import BaseRoute

    from hub.engine.hub import Hub

# Each line is one subject. MCP lists the tools in this order.
_OPERATIONS: Sequence[AnyOperation] = (
    *(boot, attach, leave, briefing, status),
    *(claim, release, check, break_lease),
    *(resolve, decide, conflicts),
    *(handoff, handoffs, todo, message),
    *(remember, recall, forget, unforget, edit_memory, forget_memory),
    *(memories, stats, search_index),
    *(chat_start, chat_prompt, chat_call, chat_turn_end, chat_end),
    *(chat_edit, chat_shell, chat_shell_done, chat_discard, check_commit),
    *(projects, rename_project),
    *(create_token, list_tokens, revoke_token, confirm_tokens, whoami, sign_in_link),
    *(ledger, export, timeline, sessions, standup, why),
    *(verify, rebuild, last_verified, checkpoint, prove, prove_growth),
    *(erase, erasures, decide_erasures),
    *(add_records, name_records, list_records, author),
)
OPERATIONS = by_name(_OPERATIONS)

CHANGES = (
    *(ErasureProposed, ErasureAccepted, ErasureRefused, ProseHidden, ProseShown, ProseErased),
    *(ConflictOpened, ConflictKept, ConflictEscalated, ConflictYielded, ConflictTakenOver),
    *(ConflictDecided, ConflictClosed, ConflictWithdrawn),
    *(FilesEdited, FilesDisturbed),
    *(LeaseGranted, LeaseRenewed, LeaseReserved, LeaseReleased, LeaseExpired, LeaseRevoked),
    *(HandedOff, MessageSent, ProjectRenamed),
    *(SessionStarted, SessionResumed, SessionEnded),
    *(TodoAdded, TodoOrdered, TodoTaken, TodoDone, TodoDropped, TodoReopened),
    *(MemorySaved, MemoryForgotten),
)

TABLES = (
    *(ERASURES, HIDDEN_TEXTS, ENTRY_PATHS, PROJECT_NAMES),
    *(CONFLICTS, CONTESTED, EDITS, HANDOFFS, LEASES, LEASE_SPANS, ABANDONED, NOTICES),
    *(SESSIONS, TODOS, TODO_NEEDS),
    *(MEMORIES, MEMORY_PARENTS, MEMORY_FILES),
)
"""Those that replaying the ledger rebuilds."""


def register_ledger() -> None:
    register(CHANGES, TABLES)


def build_hub(settings: Settings, clock: Clock | None = None) -> "Hub":
    from hub.brain.claim_notes import memory_notes
    from hub.brain.search_service import run_search
    from hub.engine.authentication import authenticate_callers
    from hub.engine.dispatch import Dispatcher
    from hub.engine.hub import Hub, Lifespan, in_background
    from hub.oversight.backup.scratch import remove_left_copies
    from hub.oversight.verification.auditor import offer_auditor
    from hub.work.edits import edit_notes
    from hub.work.leases.queue import Claims
    from hub.work.sessions.expiry import keep_time
    from hub.work.sessions.keeper import Sessions

    register_ledger()
    keeper = Sessions(clock)
    lifespans: Sequence[Lifespan] = (
        lambda _: in_background(keeper.sleep_detector.keep_watching()),
        authenticate_callers,
        offer_auditor,
        remove_left_copies,
        run_search,
        keep_time,
    )
    hub = Hub(settings, keeper, lifespans, clock)
    hub.provide(Dispatcher(hub, OPERATIONS))
    hub.provide(Claims(notes=(memory_notes, edit_notes)))
    return hub


def adapter_routes(hub: "Hub") -> Sequence["BaseRoute"]:
    from adapters.soul.routes import routes

    return routes(hub)
