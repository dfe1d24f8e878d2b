"""Adds arriving records in small transactions, giving way to agents at work."""

import asyncio
import time
from functools import partial
from typing import Any

import msgspec

from hub.base.batching import STEP_ITEMS, slices
from hub.base.redaction.masking import redact
from hub.engine.context import RequestContext
from hub.engine.transaction import WriteTransaction
from hub.errors import BatonError
from hub.ledger.erasures.table import subject_of
from hub.oversight.erasure.eraser import Eraser
from hub.oversight.exchange.checking import checked
from hub.oversight.exchange.planners import plan_for
from hub.oversight.exchange.plans import duplicate
from hub.oversight.exchange.records import (
    Erasure,
    Record,
)
from hub.oversight.exchange.requests import AddRecords, RecordsAdded, SkippedRecord
from hub.storage.sql import Sql

# An agent at work may think for minutes between two claims.
_QUIET_SECONDS = 15 * 60
_RECORDS_WHILE_BUSY = 5
# Each file or id in a list writes a row or two, which costs about as much as this much text.
_LISTED_BYTES = 512


async def add_all(context: RequestContext, log: str, request: AddRecords) -> RecordsAdded:
    hub = context.hub
    records, refused = await asyncio.to_thread(_check, request.records)
    result = RecordsAdded(0, refused)
    # Writes run on the event loop, so a large one would keep agents waiting.
    gives_way = time.monotonic() - hub.last_write_at < _QUIET_SECONDS
    for some in slices(records.items(), _weight, _RECORDS_WHILE_BUSY if gives_way else STEP_ITEMS):
        began = time.monotonic()
        written = await hub.write(
            log, partial(_add, dict(some), request.dry_run), context.principal
        )
        result.added += written.added
        result.revised += written.revised
        result.kept_out += written.kept_out
        result.skipped += written.skipped
        if began - hub.last_write_at < _QUIET_SECONDS:
            await asyncio.sleep(2 * (time.monotonic() - began))
    result.skipped.sort(key=lambda skip: skip.position)
    # Duplicates count too: this may retry a request that stopped before it hid the text.
    arrived = [record for record in records.values() if isinstance(record, Erasure)]
    if arrived and not request.dry_run:
        subjects = await hub.read(log, partial(_subjects, arrived))
        await Eraser(hub, log, context.principal).hide(subjects)
    return result


def _weight(placed: tuple[int, Record]) -> int:
    lists = (value for value in msgspec.structs.astuple(placed[1]) if isinstance(value, list))
    return len(msgspec.json.encode(placed[1])) + _LISTED_BYTES * sum(map(len, lists))


def _subjects(arrived: list[Erasure], db: Sql) -> list[str]:
    ids = (each.memory if each.generation else subject_of(db, each.id) for each in arrived)
    return list(dict.fromkeys(ids))


def _check(sent: list[dict[str, Any]]) -> tuple[dict[int, Record], list[SkippedRecord]]:
    records, refused = {}, []
    for position, fields in enumerate(sent):
        try:
            records[position] = checked(fields)
        except BatonError as error:
            named = redact(str(fields.get("id", "")))[:50]
            refused.append(SkippedRecord(position, named, error.code, error.message))
    return records, refused


def _add(records: dict[int, Record], dry_run: bool, tx: WriteTransaction) -> RecordsAdded:
    result = RecordsAdded(0, [])
    for position, record in records.items():
        try:
            plan = plan_for(tx, record)
            if plan.kept_out:
                result.kept_out.append(position)
            if plan.carry_out is None:
                raise duplicate()
        except BatonError as error:
            result.skipped.append(SkippedRecord(position, record.id, error.code, error.message))
            continue
        result.added += 1
        if plan.revises:
            result.revised.append(position)
        if not dry_run:
            plan.carry_out()
    return result
