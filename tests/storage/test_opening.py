"""Only a hub that starts creates or migrates a database."""

import pytest

from hub.base.settings import Settings
from hub.errors import NotFound, Refused, Unavailable
from hub.storage import schema
from hub.storage.database import choose_database
from hub.storage.sqlite.database import Sqlite

pytestmark = pytest.mark.anyio


@pytest.fixture
def settings(tmp_path, database_url):
    return Settings({"BATON_HOME": str(tmp_path), "BATON_DATABASE_URL": database_url})


async def create_older(settings, monkeypatch):
    """Returns the migration that the database lacks."""
    *older, (last, _) = schema.migrations().items()
    with monkeypatch.context() as patch:
        patch.setattr(schema, "migrations", lambda: dict(older))
        async with choose_database(settings).opened(migrate=True):
            return last


async def test_opening_leaves_an_older_schema_as_it_is(settings, monkeypatch):
    last = await create_older(settings, monkeypatch)
    async with (database := choose_database(settings)).opened():
        assert await database.read(schema.missing) == [last]
    async with (database := choose_database(settings)).opened(migrate=True):
        assert await database.read(schema.missing) == []
        await database.check()


async def test_opening_creates_nothing(settings):
    for _ in range(2):
        with pytest.raises(NotFound, match="Check BATON_"):
            async with choose_database(settings).opened():
                pass
    assert not (settings.home / "baton.db").exists()


@pytest.mark.parametrize("migrate", [False, True])
async def test_a_newer_schema_is_refused(settings, migrate):
    async with (database := choose_database(settings)).opened(migrate=True):
        await database.write(lambda tx: tx.run("INSERT INTO migrations VALUES (9999)", {}))
    with pytest.raises(Refused, match="newer Baton"):
        async with choose_database(settings).opened(migrate):
            pass


async def test_sqlite_is_copied_before_it_is_migrated(tmp_path, monkeypatch, caplog):
    settings = Settings({"BATON_HOME": str(tmp_path)})
    last = await create_older(settings, monkeypatch)
    assert [file.name for file in tmp_path.iterdir()] == ["baton.db"]
    (tmp_path / "baton.db.before-upgrade.part").write_text("left by a kill")
    caplog.set_level("INFO", "baton")
    for _ in range(2):
        async with choose_database(settings).opened(migrate=True):
            [copy] = tmp_path.glob("*upgrade*")
    assert caplog.text.count(str(copy)) == 1
    assert copy.stat().st_mode & 0o077 == 0
    async with (old := Sqlite(copy, lambda: 0)).opened():
        assert await old.read(schema.missing) == [last]
    async with (database := choose_database(settings)).opened():
        await database.scrub()
    assert [file.name for file in tmp_path.iterdir()] == ["baton.db"]


async def test_sqlite_fails_its_check_for_as_long_as_writes_fail(tmp_path):
    async with (database := Sqlite(tmp_path / "baton.db", lambda: 0)).opened(migrate=True):
        database._writer.execute("PRAGMA query_only = ON")
        with pytest.raises(Unavailable):
            await database.write(lambda tx: tx.run("DELETE FROM tokens", {}))
        with pytest.raises(Unavailable):
            await database.check()
        database._writer.execute("PRAGMA query_only = OFF")
        await database.check()
