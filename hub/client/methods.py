"""One method for each operation. Written by `make generate`."""

import hub.brain.operations.editing
import hub.brain.operations.recall
import hub.brain.operations.remember
import hub.brain.operations.review
import hub.chats.boot
import hub.chats.handoff.operations
import hub.chats.status
import hub.oversight.access.sign_ins
import hub.oversight.access.tokens
import hub.oversight.erasure.erase
import hub.oversight.erasure.proposals
import hub.oversight.exchange.operations
import hub.oversight.history.reading
import hub.oversight.history.sessions
import hub.oversight.history.standup
import hub.oversight.history.timeline
import hub.oversight.history.why
import hub.oversight.verification.operations
import hub.oversight.verification.proving
import hub.work.conflicts.operations
import hub.work.leases.operations
import hub.work.messages.operations
import hub.work.projects
import hub.work.todos.operations
from hub.client.binding import Method


class Methods:
    add_records = Method(hub.oversight.exchange.operations.add_records)
    attach = Method(hub.chats.boot.attach)
    boot = Method(hub.chats.boot.boot)
    break_lease = Method(hub.work.leases.operations.break_lease)
    briefing = Method(hub.chats.status.briefing)
    check = Method(hub.work.leases.operations.check)
    checkpoint = Method(hub.oversight.verification.proving.checkpoint)
    claim = Method(hub.work.leases.operations.claim)
    confirm_tokens = Method(hub.oversight.access.tokens.confirm_tokens)
    conflicts = Method(hub.work.conflicts.operations.conflicts)
    create_token = Method(hub.oversight.access.tokens.create_token)
    decide = Method(hub.work.conflicts.operations.decide)
    decide_erasures = Method(hub.oversight.erasure.proposals.decide_erasures)
    edit_memory = Method(hub.brain.operations.editing.edit_memory)
    erase = Method(hub.oversight.erasure.erase.erase)
    erasures = Method(hub.oversight.erasure.proposals.erasures)
    export = Method(hub.oversight.history.reading.export)
    forget = Method(hub.brain.operations.editing.forget)
    forget_memory = Method(hub.brain.operations.editing.forget_memory)
    handoff = Method(hub.chats.handoff.operations.handoff)
    handoffs = Method(hub.chats.handoff.operations.handoffs)
    last_verified = Method(hub.oversight.verification.operations.last_verified)
    leave = Method(hub.chats.boot.leave)
    ledger = Method(hub.oversight.history.reading.ledger)
    list_records = Method(hub.oversight.exchange.operations.list_records)
    list_tokens = Method(hub.oversight.access.tokens.list_tokens)
    memories = Method(hub.brain.operations.review.memories)
    message = Method(hub.work.messages.operations.message)
    name_records = Method(hub.oversight.exchange.operations.name_records)
    projects = Method(hub.work.projects.projects)
    prove = Method(hub.oversight.verification.proving.prove)
    prove_growth = Method(hub.oversight.verification.proving.prove_growth)
    rebuild = Method(hub.oversight.verification.operations.rebuild)
    recall = Method(hub.brain.operations.recall.recall)
    release = Method(hub.work.leases.operations.release)
    remember = Method(hub.brain.operations.remember.remember)
    rename_project = Method(hub.work.projects.rename_project)
    resolve = Method(hub.work.conflicts.operations.resolve)
    revoke_token = Method(hub.oversight.access.tokens.revoke_token)
    search_index = Method(hub.brain.operations.review.search_index)
    sessions = Method(hub.oversight.history.sessions.sessions)
    sign_in_link = Method(hub.oversight.access.sign_ins.sign_in_link)
    standup = Method(hub.oversight.history.standup.standup)
    stats = Method(hub.brain.operations.review.stats)
    status = Method(hub.chats.status.status)
    timeline = Method(hub.oversight.history.timeline.timeline)
    todo = Method(hub.work.todos.operations.todo)
    unforget = Method(hub.brain.operations.editing.unforget)
    verify = Method(hub.oversight.verification.operations.verify)
    whoami = Method(hub.oversight.access.tokens.whoami)
    why = Method(hub.oversight.history.why.why)
