"""What `baton extract` needs of the hub."""

from hub.engine.operation import reads
from hub.engine.request import InSession
from hub.engine.result import Result
from hub.engine.transaction import ReadTransaction


class ReadAuthor(InSession):
    """The names under which a session writes."""


class Author(Result):
    project: str
    agent: str
    handle: str


@reads(ReadAuthor, quick=True)
def author(tx: ReadTransaction, request: ReadAuthor) -> Author:
    return Author(tx.log, tx.me.agent, tx.me.handle)
