"""Taking records in, and giving them out: what `baton import` and `baton sync` call."""

from hub.engine.context import RequestContext
from hub.engine.operation import runs
from hub.oversight.exchange.requests import (
    AddRecords,
    ListRecords,
    NameRecords,
    RecordNames,
    RecordPage,
    RecordsAdded,
    log_of,
)


@runs(AddRecords, idempotent=True)
async def add_records(context: RequestContext, request: AddRecords) -> RecordsAdded:
    from hub.oversight.exchange.adding import add_all

    return await add_all(context, await log_of(request.project, context), request)


@runs(NameRecords, idempotent=True)
async def name_records(context: RequestContext, request: NameRecords) -> RecordNames:
    from hub.oversight.exchange import naming

    log = await log_of(request.project, context)
    await context.hub.write(log, naming.make_key, context.principal)
    return RecordNames(*await context.hub.read(log, lambda db: naming.ids_for(db, request.digests)))


@runs(ListRecords, read_only=True)
async def list_records(context: RequestContext, request: ListRecords) -> RecordPage:
    from hub.oversight.exchange.listing import page

    log = await log_of(request.project, context)
    return await context.hub.read(log, lambda db: page(db, request))
