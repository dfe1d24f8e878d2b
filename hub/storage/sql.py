"""What operations know of a database: named queries, and a transaction to run them in.

Queries are written once, in the SQL that SQLite and PostgreSQL share. Parameters are `:named`,
and `x IN :list` takes a Python list. So does `FROM EACH(:list)`, a table of its texts as `value`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, Protocol, TypeVar

import msgspec

T = TypeVar("T")
Params = Mapping[str, Any]


def numbered(sql: str, mark: str, in_list: str, each: str) -> tuple[str, Callable[[Params], Any]]:
    """Translate a query for one database, and return it with a function that lists its values.

    `:name` becomes `mark` and a number. `in_list` and `each` replace `IN :list` and `EACH(:list)`.
    """
    numbers: dict[str, int] = {}

    def number(match: re.Match[str]) -> str:
        return f"{mark}{numbers.setdefault(match[1], len(numbers) + 1)}" if match[1] else match[0]

    sql = re.sub(r"\bEACH\((:\w+)\)", each, re.sub(r"\bIN (:\w+)", in_list, sql))
    sql = re.sub(r"'[^']*'|(?<!:):(\w+)", number, sql)
    if len(numbers) > 1:
        return sql, itemgetter(*numbers)
    return sql, lambda params: [params[name] for name in numbers]


class Tx(Protocol):
    """One open transaction. Its methods block, and never touch the event loop."""

    writes: int
    """How many writing statements have run."""

    def rows(self, sql: str, params: Params) -> Sequence[tuple[Any, ...]]: ...

    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        """Rows without holding them all. Nothing else may run until the last is read."""

    def run(self, sql: str, params: Params) -> None: ...

    def has_table(self, name: str) -> bool: ...

    def note_erasure(self) -> None:
        """Have the database scrubbed even if the hub dies before it calls `Database.scrub`."""

    def lock(self, name: str) -> None:
        """Exclude every other writer that locks `name`, until this transaction ends."""

    def now(self) -> int:
        """The time, by the one clock that every replica reads."""


class Queries:
    """The queries in the `.sql` file beside a module, as attributes.

    Each starts at a line `-- name: purpose`. `{name}` pastes in an earlier one.
    """

    def __init__(self, module_file: str, stem: str = "queries") -> None:
        self.file = Path(module_file).with_name(f"{stem}.sql")

    def __getattr__(self, name: str) -> str:
        if name.startswith("_"):
            raise AttributeError(name)
        source = self.file.read_text(encoding="utf-8")
        _, *pieces = re.split(r"^-- (\w+):.*\n", source, flags=re.MULTILINE)
        for key, text in zip(pieces[::2], pieces[1::2], strict=True):
            query = re.sub(r"\s*--.*", "", text).strip().removesuffix(";")
            vars(self)[key] = re.sub(r"\{(\w+)\}", lambda match: vars(self)[match[1]], query)
        return str(object.__getattribute__(self, name))


class Sql:
    """A transaction with some parameters, such as `:log`, already bound."""

    def __init__(self, tx: Tx, **bound: Any) -> None:
        self.tx = tx
        self.bound = bound

    def rows(self, sql: str, /, **params: Any) -> Sequence[tuple[Any, ...]]:
        return self.tx.rows(sql, self.bound | params)

    def all(self, shape: Callable[..., T], sql: str, /, **params: Any) -> list[T]:
        """Every row, as `shape(*columns)`."""
        return [shape(*row) for row in self.tx.rows(sql, self.bound | params)]

    def one(self, shape: Callable[..., T], sql: str, /, **params: Any) -> T | None:
        rows = self.tx.rows(sql, self.bound | params)
        return shape(*rows[0]) if rows else None

    def column(self, sql: str, /, **params: Any) -> list[Any]:
        return [row[0] for row in self.tx.rows(sql, self.bound | params)]

    def value(self, sql: str, /, **params: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.tx.rows(sql, self.bound | params)
        return rows[0][0] if rows else None

    def run(self, sql: str, /, **params: Any) -> None:
        self.tx.run(sql, self.bound | params)

    def run_each(self, sql: str, rows: Iterable[Params], /, **params: Any) -> None:
        """Run `sql` once for each of `rows`, with `params` in common."""
        for row in rows:
            self.tx.run(sql, {**self.bound, **params, **row})


def pack(texts: Sequence[str]) -> str:
    """A list as the text of one column."""
    return msgspec.json.encode(texts).decode()


def unpack(column: str) -> list[str]:
    return msgspec.json.decode(column, type=list[str])
