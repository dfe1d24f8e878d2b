"""A lease's life in the ledger."""

from collections.abc import Sequence
from typing import ClassVar

from hub.base.paths.spans import spans
from hub.base.paths.spelling import index_key
from hub.base.quoting import EXCERPT, clip, names, quote
from hub.engine.result import Notice
from hub.ledger.change import Change, Stamp, Table
from hub.storage.sql import Sql, pack
from hub.work.leases.table import SQL
from hub.work.messages.notices import Announced

LEASES = Table(
    "leases", key=("handle", "key"), prose={"reason": "reason_entry"}, live=("grace_until",)
)
LEASE_SPANS = Table("lease_spans", key=("head", "handle", "key"))
ABANDONED = Table("abandoned", key=("entry",))


class _OnPaths(Change):
    paths: list[str]

    def touches(self) -> Sequence[str]:
        return self.paths

    def _keys(self) -> list[dict[str, str]]:
        return [{"key": index_key(path)} for path in self.paths]


class LeaseGranted(_OnPaths, omit_defaults=True):
    kind = "lease.granted"
    prose = ("reason",)
    routine = True

    reason: str
    ttl: int
    automatic: bool
    machine: str
    checkout: str
    token_floor: int = 0

    def token(self, stamp: Stamp) -> int:
        """The fencing token. The floor is in the entry so that replay gives the same one."""
        return self.token_floor + stamp.index

    def apply(self, db: Sql, stamp: Stamp) -> None:
        handle = stamp.by.handle
        for path in self.paths:
            db.run(
                SQL.grant,
                handle=handle,
                key=(key := index_key(path)),
                path=path,
                reason=clip(self.reason, EXCERPT),
                ttl=self.ttl,
                token=self.token(stamp),
                automatic=self.automatic,
                machine=self.machine,
                checkout=self.checkout,
            )
            for span in spans(key):
                db.run(SQL.add_span, handle=handle, key=key, **span._asdict())

    def describe(self) -> str:
        reason = f": {quote(self.reason, 160)}" if self.reason else ""
        return f"{'began editing' if self.automatic else 'claimed'} {names(self.paths)}{reason}"


class LeaseRenewed(_OnPaths, omit_defaults=True):
    """Only a renewal that changes the ttl, the reason or the token is history."""

    kind = "lease.renewed"
    prose = ("reason",)
    routine = True

    reason: str
    ttl: int
    token_floor: int = 0
    """If it is set, the leases get a new fencing token, as from a grant."""

    def apply(self, db: Sql, stamp: Stamp) -> None:
        handle = stamp.by.handle
        db.run_each(SQL.set_ttl, self._keys(), handle=handle, ttl=self.ttl)
        if self.token_floor:
            token = self.token_floor + stamp.index
            db.run_each(SQL.set_token, self._keys(), handle=handle, token=token)
        if self.reason:
            reason = clip(self.reason, EXCERPT)
            db.run_each(SQL.set_reason, self._keys(), handle=handle, reason=reason)

    def describe(self) -> str:
        reason = f": {quote(self.reason, 160)}" if self.reason else ""
        return f"renewed {names(self.paths)} for {self.ttl} s{reason}"


class LeaseReserved(_OnPaths):
    kind = "lease.reserved"

    to: str

    def apply(self, db: Sql, stamp: Stamp) -> None:
        db.run_each(SQL.reserve, self._keys(), handle=stamp.by.handle, recipient=self.to)

    def describe(self) -> str:
        return f"reserved {names(self.paths)} for {self.to}"


class LeaseEnded(_OnPaths, Announced):
    """The holder is told of an end that was not its own doing."""

    prose = ("note",)
    verbs: ClassVar[dict[str, str]]

    holder: str
    cause: str
    abandoned: bool
    note: str

    def apply(self, db: Sql, stamp: Stamp) -> None:
        for key in map(index_key, self.paths):
            db.run(SQL.remove, handle=self.holder, key=key)
            for span in spans(key):
                db.run(SQL.remove_span, handle=self.holder, key=key, head=span.head)
        if self.abandoned:
            db.run(SQL.abandon, handle=self.holder, paths=pack(self.paths))
        if stamp.by.handle != self.holder:
            self.announce(db, stamp, self.holder)

    def describe(self) -> str:
        done = self.verbs[self.cause].format(paths=names(self.paths), holder=self.holder)
        return f"{done}: {quote(self.note, 160)}" if self.note else done

    def notice(self, stamp: Stamp) -> Notice:
        paths, who = names(self.paths, 10), stamp.by.name
        if self.cause == "accepted":
            return self._notice(stamp, f"{who} accepted your handoff of {paths}")
        if self.cause == "lapsed":
            return self._notice(stamp, f"Your reservation of {paths} expired unclaimed")
        why = {
            "expired": "it expired while you were silent",
            "superseded": f"{who} claimed it for the whole project",
            "taken_over": f"{who} took it over after your five minutes to answer",
        }.get(self.cause, f"{who} broke it")
        again = "Claim it again, and reread it, before you edit."
        advice = again if self.cause == "expired" else "Stop editing it."
        return self._notice(stamp, f"You lost your lease on {paths}; {why}", self.note, advice)


class LeaseReleased(LeaseEnded):
    kind = "lease.released"
    routine = True
    verbs = {
        "released": "released {paths}",
        "ended": "released {paths} as its chat ended",
        "handoff": "released {paths} in a handoff",
        "yielded": "yielded {paths}",
        "upgraded": "turned its edit of {paths} into a claim",
        "accepted": "accepted {paths} from {holder}",
    }


class LeaseExpired(LeaseEnded):
    kind = "lease.expired"
    verbs = {
        "expired": "expired {holder}'s lease on {paths}",
        "lapsed": "expired {holder}'s reservation of {paths}",
    }


class LeaseRevoked(LeaseEnded):
    kind = "lease.revoked"
    verbs = {
        "broken": "broke {holder}'s lease on {paths}",
        "taken_over": "took over {paths} from {holder}",
        "superseded": "claimed over {holder}'s edit of {paths}",
    }
