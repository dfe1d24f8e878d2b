"""Repeats a claim when what stood in its way has gone, until it is granted or its time is up.

A waiter watches one obstacle: the waiter just ahead of it or, if it is first, one lease. So a
release wakes one waiter and not all of them.
"""

import asyncio
from collections.abc import Callable
from functools import partial

from hub.base.times import SECOND
from hub.engine.authentication import Access
from hub.engine.context import RequestContext
from hub.engine.transaction import WriteTransaction
from hub.errors import Refused
from hub.work.leases import ending, table
from hub.work.leases.queue import Claims, Waiter
from hub.work.leases.results import Claimed

# Signals from other replicas can be lost, so a waiter never trusts them for longer than this.
_LONGEST_SLEEP = 3.0


async def wait_for(
    context: RequestContext, seconds: float, attempt: Callable[..., Claimed]
) -> Claimed:
    hub, loop = context.hub, asyncio.get_running_loop()
    line, waiter = hub.service(Claims).line(context.log), Waiter()
    deadline = loop.time() + seconds

    def try_once(first: bool, last: bool, tx: WriteTransaction) -> Claimed | float:
        """The answer, or how long to sleep unless woken."""
        if waiter.gone:
            # An error and not a result, so that a retry with the same key is a fresh attempt.
            raise Refused("The caller hung up while it waited.", "disconnected")
        if not first and not tx.me.was_working:
            raise Refused("The session handed off or ended while it waited.", "left")
        waiter.will_wait, waiter.answered = not last, False
        outcome = attempt(tx, waiter=waiter)
        if not waiter.will_wait:
            waiter.answered = True
            return outcome
        waiter.until = waiter.until or tx.now + int(seconds * SECOND)
        line.join(waiter)
        # Wake in time to renew the caller's own leases, and when the obstacle expires.
        sleep = max(SECOND // 10, ((tx.me.due_at or 0) - tx.now) // 2)
        if isinstance(obstacle := waiter.obstacle, table.Lease):
            sleep = min(sleep, obstacle.expires_at - tx.now)
        return sleep / SECOND

    def leave(_: object = None) -> None:
        line.leave(waiter)
        hub.signals.fire([waiter.topic])

    hang_up = asyncio.ensure_future(context.disconnected())
    hang_up.add_done_callback(leave)
    try:
        first = True
        while True:
            last = hub.stopping or loop.time() >= deadline
            outcome = await context.write(partial(try_once, first, last))
            first = False
            if isinstance(outcome, Claimed):
                return outcome
            await _sleep(context, waiter, min(outcome, _LONGEST_SLEEP, deadline - loop.time()))
            await hub.service(Access).by_id(context.principal.token_id)  # It may have been revoked.
    finally:
        hang_up.remove_done_callback(leave)
        hang_up.cancel()
        leave()


async def _sleep(context: RequestContext, waiter: Waiter, seconds: float) -> None:
    """Until the obstacle goes, something is reserved for the waiter, or the waiter hangs up."""
    hub, log, obstacle, me = context.hub, context.log, waiter.obstacle, waiter.session
    if obstacle is None or me is None:  # It has hung up.
        return
    topics = [waiter.topic, *(ending.reservation_topic(log, to) for to in (me.handle, me.slug))]
    topics.append(obstacle.topic if isinstance(obstacle, Waiter) else obstacle.topic(log))
    events = [hub.signals.watch(topic) for topic in topics]
    # The obstacle may have gone between the attempt and the start of the watch.
    if isinstance(obstacle, Waiter):
        is_gone = obstacle.gone
    else:
        is_gone = await hub.read(log, partial(table.has_changed, obstacle), quick=True)
    if is_gone or waiter.gone or hub.stopping:
        return
    waits = [asyncio.create_task(event.wait()) for event in events]
    try:
        await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for wait in waits:
            wait.cancel()
