"""One method for each operation. Written by `make generate`."""

import hub.access.operations
import hub.audit.operations.erasing
import hub.audit.operations.proving
import hub.audit.operations.reading
import hub.audit.operations.standup
import hub.audit.operations.verifying
import hub.audit.operations.why
import hub.brain.operations.edit
import hub.brain.operations.forget
import hub.brain.operations.recall
import hub.brain.operations.remember
import hub.brain.operations.review
import hub.briefing.operations
import hub.conflicts.operations
import hub.dashboard.operations
import hub.erasures.operations
import hub.exchange.operations
import hub.handoffs.operations
import hub.leases.operations
import hub.messages.operations
import hub.sessions.operations
import hub.todos.operations
from hub.client.binding import Method


class Methods:
    add_records = Method(hub.exchange.operations.add_records)
    attach = Method(hub.sessions.operations.attach)
    boot = Method(hub.sessions.operations.boot)
    break_lease = Method(hub.leases.operations.break_lease)
    briefing = Method(hub.briefing.operations.briefing)
    check = Method(hub.leases.operations.check)
    checkpoint = Method(hub.audit.operations.proving.checkpoint)
    claim = Method(hub.leases.operations.claim)
    confirm_tokens = Method(hub.access.operations.confirm_tokens)
    conflicts = Method(hub.conflicts.operations.conflicts)
    create_token = Method(hub.access.operations.create_token)
    decide = Method(hub.conflicts.operations.decide)
    decide_erasures = Method(hub.erasures.operations.decide_erasures)
    edit_memory = Method(hub.brain.operations.edit.edit_memory)
    erase = Method(hub.audit.operations.erasing.erase)
    erasures = Method(hub.erasures.operations.erasures)
    export = Method(hub.audit.operations.reading.export)
    forget = Method(hub.brain.operations.forget.forget)
    forget_memory = Method(hub.brain.operations.edit.forget_memory)
    handoff = Method(hub.handoffs.operations.handoff)
    handoffs = Method(hub.handoffs.operations.handoffs)
    last_verified = Method(hub.audit.operations.verifying.last_verified)
    leave = Method(hub.sessions.operations.leave)
    ledger = Method(hub.audit.operations.reading.ledger)
    list_records = Method(hub.exchange.operations.list_records)
    list_tokens = Method(hub.access.operations.list_tokens)
    memories = Method(hub.brain.operations.review.memories)
    message = Method(hub.messages.operations.message)
    name_records = Method(hub.exchange.operations.name_records)
    projects = Method(hub.briefing.operations.projects)
    prove = Method(hub.audit.operations.proving.prove)
    prove_growth = Method(hub.audit.operations.proving.prove_growth)
    rebuild = Method(hub.audit.operations.verifying.rebuild)
    recall = Method(hub.brain.operations.recall.recall)
    release = Method(hub.leases.operations.release)
    remember = Method(hub.brain.operations.remember.remember)
    resolve = Method(hub.conflicts.operations.resolve)
    revoke_token = Method(hub.access.operations.revoke_token)
    search_index = Method(hub.brain.operations.review.search_index)
    sessions = Method(hub.dashboard.operations.sessions)
    sign_in_link = Method(hub.dashboard.operations.sign_in_link)
    standup = Method(hub.audit.operations.standup.standup)
    stats = Method(hub.brain.operations.review.stats)
    status = Method(hub.briefing.operations.status)
    timeline = Method(hub.dashboard.operations.timeline)
    todo = Method(hub.todos.operations.todo)
    unforget = Method(hub.brain.operations.forget.unforget)
    verify = Method(hub.audit.operations.verifying.verify)
    whoami = Method(hub.access.operations.whoami)
    why = Method(hub.audit.operations.why.why)
