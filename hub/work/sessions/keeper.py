"""The engine's `SessionKeeper`."""

from collections.abc import Iterable

from hub.base.quoting import name
from hub.base.times import Clock, rfc3339
from hub.engine.principal import Principal
from hub.engine.result import Notice
from hub.engine.session import unknown_session
from hub.ledger.log import size_of
from hub.storage.sql import Sql
from hub.work import projects
from hub.work.messages import notices
from hub.work.sessions import downtime, expiry, presence
from hub.work.sessions.changes import SQL


class Sessions:
    find = staticmethod(presence.find)
    enter = staticmethod(presence.enter)
    save = staticmethod(presence.save)
    needs_write = staticmethod(presence.needs_write)
    collect_notices = staticmethod(notices.collect)
    expire = staticmethod(expiry.expire_due)
    forgive_downtime = staticmethod(downtime.forgive)

    def __init__(self, clock: Clock | None) -> None:
        self.sleep_detector = downtime.SleepDetector(is_real_time=clock is None)

    def has_slept(self) -> bool:
        return self.sleep_detector.has_slept()

    def locate(self, db: Sql, session_id: str) -> tuple[str, str]:
        for log, token_id in db.rows(SQL.log_of, id=session_id):
            return log, token_id
        raise unknown_session()

    def make_due(self, db: Sql, handles: Iterable[str]) -> None:
        db.run_each(SQL.make_due, ({"handle": handle} for handle in handles))

    def warn_of_empty_project(self, db: Sql, principal: Principal) -> list[Notice]:
        if size_of(db):
            return []
        project = db.bound["log"]
        return [
            Notice(
                kind="project.unknown",
                at=rfc3339(db.bound["now"]),
                about=f"Nothing has been recorded in project {name(project)} yet",
                advice=projects.similar(db, principal, project),
            )
        ]
