"""Checkpoints and proofs, in the formats of C2SP."""

from typing import Annotated

from hub.engine.context import RequestContext
from hub.engine.operation import runs
from hub.engine.request import doc
from hub.engine.result import Result
from hub.oversight.scope import InLog
from hub.oversight.verification.signer import with_signer


class MakeCheckpoint(InLog):
    """Print a signed checkpoint of the ledger, to keep elsewhere, such as in git.

    `baton verify --checkpoint FILE` then catches any edit, removal, reordering or rollback of the
    entries that it covers.
    """

    size: Annotated[int, doc("Of the ledger when it had this many entries", ge=1)] | None = None


class SignedCheckpoint(Result):
    checkpoint: str
    """A signed note."""
    size: int
    root: str
    key: str
    """The verifier key, as signed-note tools take it."""


@runs(MakeCheckpoint, read_only=True)
async def checkpoint(context: RequestContext, request: MakeCheckpoint) -> SignedCheckpoint:
    made = await with_signer(
        context.hub, request.log(context), lambda s: s.checkpoint(request.size)
    )
    return SignedCheckpoint(*made)


class Prove(InLog, kw_only=True):
    """Print a receipt for one entry: proof, which needs no hub, that the ledger has it."""

    index: Annotated[int, doc("The entry's number in `baton ledger`", ge=0)]


class EntryProof(Result):
    receipt: str
    """A tlog-proof, with the entry's leaf as its `extra`."""
    key: str


@runs(Prove, read_only=True)
async def prove(context: RequestContext, request: Prove) -> EntryProof:
    log = request.log(context)
    return await with_signer(
        context.hub, log, lambda signer: EntryProof(signer.receipt(request.index), str(signer.key))
    )


class ProveGrowth(InLog, kw_only=True):
    """Prove that the ledger has only grown since it had some size, for a monitor to check."""

    size: Annotated[int, doc("The size in an earlier checkpoint", ge=1)]


class GrowthProof(Result):
    hashes: list[bytes]
    """An RFC 6962 consistency proof, from that size to that of `checkpoint`."""
    checkpoint: str


@runs(ProveGrowth, read_only=True)
async def prove_growth(context: RequestContext, request: ProveGrowth) -> GrowthProof:
    return await with_signer(
        context.hub,
        request.log(context),
        lambda signer: GrowthProof(signer.growth(request.size), signer.sign(signer.tree)),
    )
