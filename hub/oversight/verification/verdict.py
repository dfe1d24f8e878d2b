"""What verifying a log found."""

from msgspec import Struct

MOST_PROBLEMS = 20


class Problem(Struct, kw_only=True):
    index: int
    """The entry that is bad, or that a bad row should have come from."""
    message: str
    table: str = ""
    """If set, the ledger itself is sound, and `baton rebuild` mends this table."""


class Damage(Exception):
    """The ledger is bad from an entry on, so nothing after it can be trusted."""

    def __init__(self, index: int, fault: str, subject: str = "") -> None:
        self.problem = Problem(index=index, message=f"{subject or f'Entry {index}'} {fault}.")
        super().__init__(self.problem.message)


class Verdict(Struct, kw_only=True):
    project: str
    ok: bool
    at: str = ""
    size: int
    """How many entries were checked."""
    root: str
    """Their Merkle root, in base64."""
    erased: int = 0
    problems: list[Problem] = []
    """The first few, by index."""
    mended: dict[str, int] = {}
    """After a rebuild: how many rows of each table were wrong."""


class Tree(Struct, frozen=True):
    """A log's size and root, as some checkpoint has them."""

    size: int
    root: bytes
    witness: str = "the checkpoint"


class Progress(Struct):
    project: str
    checked: int
    size: int
