"""Which log a request is about: its project's, or the caller's personal one."""

from typing import Annotated

from hub.engine.context import RequestContext
from hub.engine.request import InProject, doc
from hub.engine.transaction import ReadTransaction
from hub.storage.sql import Sql


class InLog(InProject, kw_only=True):
    personal: Annotated[
        bool, doc("Your own log of personal memories, in place of the project's", hidden=True)
    ] = False

    def log(self, caller: ReadTransaction | RequestContext) -> str:
        return caller.principal.personal_log if self.personal else caller.log

    def db(self, tx: ReadTransaction) -> Sql:
        return Sql(tx.db.tx, log=self.log(tx), now=tx.now)
