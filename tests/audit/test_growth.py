"""Counts SQLite's steps rather than seconds, so that a query that scans fails on any machine."""

from contextlib import closing

import pytest

from benchmarks.ledger_data import FILES, fill
from hub.base.settings import Settings
from hub.oversight.history import pages
from hub.oversight.history.selection import Filters, select
from hub.oversight.history.why import PathHistory
from hub.storage.sql import Sql
from hub.storage.sqlite.connection import connect
from hub.storage.sqlite.transaction import SqliteTx


@pytest.fixture(scope="module")
def databases(tmp_path_factory):
    homes = {size: tmp_path_factory.mktemp("home") for size in (1000, 15_000)}
    for size, home in homes.items():
        fill(Settings({"BATON_HOME": str(home)}), "shop", size)
    return [home / "baton.db" for home in homes.values()]


def steps(database, work):
    counted = []
    with closing(connect(database)) as connection:
        db = Sql(SqliteTx(connection), log="shop")
        db.value(pages.SQL.skew)  # Reading the schema is no part of the work.
        connection.set_progress_handler(lambda: counted.append(1), 1)
        work(db)
    return len(counted)


@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"fold": True},
        {"kind": "conflict"},
        {"agent": "codex", "kind": "todo"},
        {"agent": "owner/codex-1"},
        {"since": "2999-01-01"},
        {"until": "2001-01-01", "agent": "rose"},
        {"path": FILES[0], "kind": "handoff"},
        {"path": FILES[0], "agent": "nobody"},
        {"path": "src"},
        {"path": "**/models*.py"},
        {"path": "docs/none.md"},
    ],
    ids=str,
)
def test_a_page_costs_no_more_in_a_larger_ledger(databases, filters):
    wanted = select(Filters(**filters), 0)
    small, large = (steps(each, lambda db: pages.page(db, wanted, 10)) for each in databases)
    assert large < 2 * small


@pytest.mark.parametrize("path", [FILES[0], "src"])
def test_nor_does_the_story_of_a_path(databases, path):
    def tell(db):
        story = PathHistory(db, path, 10)
        return story.holdings(), story.handoffs(), story.memories(decisions=True), story.events()

    small, large = (steps(each, tell) for each in databases)
    assert large < 2 * small
