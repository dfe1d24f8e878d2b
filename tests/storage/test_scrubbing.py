"""Erased text leaves SQLite's files while writes go on, and whatever cuts that short."""

import asyncio
import gc
import multiprocessing
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, nullcontext

import pytest

from hub.storage.sql import Sql
from hub.storage.sqlite import checkpoints, scrubbing, upkeep
from hub.storage.sqlite.connection import FILE_FORMAT, connect
from hub.storage.sqlite.database import Sqlite
from hub.storage.sqlite.pages import PageFile, salt_of, wal_of
from hub.storage.sqlite.transaction import SqliteTx
from tests.support.hubs import ThreadHub, until
from tests.support.tiers import by_tier

pytestmark = pytest.mark.anyio

WORD = "zanzibarqux"
STRIDE = int(os.environ.get("KILL_STRIDE", "79"))  # 1 tries every line.
TABLES = {"by_rowid": "", "by_key": "WITHOUT ROWID"}


def traces(folder):
    """Another process counts them: closing a file in this one would drop SQLite's locks."""
    files = "pathlib.Path(sys.argv[1]).glob('baton.db*')"
    script = f"import pathlib, sys; print(sum(f.read_bytes().count(b'{WORD}') for f in {files}))"
    return int(subprocess.check_output([sys.executable, "-S", "-c", script, folder]))


class Texts:
    """Rows that come, grow and go at random, so that pages are rebalanced."""

    def __init__(self, seed):
        self.chance, self.rows = random.Random(seed), {}

    def churn(self, tx, count=20, words=("kept",)):
        db, chance, keys = Sql(tx), self.chance, list(self.rows)
        for _ in range(count):
            keys.append(new := chance.getrandbits(40))
            grown, gone = chance.choice(keys), chance.choice([0, 0, 0, chance.choice(keys)])
            self.rows[new] = chance.choice(words) * chance.choice([1, 5, 20, 20, 30, 400])
            self.rows.pop(gone, None)
            for table in TABLES:
                values = {"key": new, "text": self.rows.get(new, "")}
                db.run(f"INSERT INTO {table} VALUES (:key, :text, '')", **values)
                state = "." * chance.randint(0, 60)
                db.run(
                    f"UPDATE {table} SET state = :state WHERE key = :key", key=grown, state=state
                )
                db.run(f"DELETE FROM {table} WHERE key = :key", key=gone)

    def plant_and_erase(self, tx):
        for table, option in TABLES.items():
            tx.run(f"CREATE TABLE {table} (key INTEGER PRIMARY KEY, text, state) {option}", {})
        self.churn(tx, 3000, ("kept", "kept", WORD))
        for table in TABLES:
            tx.run(f"UPDATE {table} SET text = '' WHERE text LIKE 'zan%'", {})
        self.rows = {key: "" if WORD in text else text for key, text in self.rows.items()}
        tx.note_erasure()

    def are_whole_in(self, path):
        with closing(sqlite3.connect(path)) as db:
            return db.execute("PRAGMA integrity_check").fetchall() == [("ok",)] and all(
                dict(db.execute(f"SELECT key, text FROM {table}")) == self.rows for table in TABLES
            )


async def planted(folder, seed):
    """A closed database with copies that `secure_delete` missed."""
    async with (database := Sqlite(folder / "baton.db", lambda: 0)).opened(migrate=True):
        pass
    async with (database := Sqlite(folder / "baton.db", lambda: 0)).opened():
        await database.write((texts := Texts(seed)).plant_and_erase)
    assert traces(folder) > 0
    return texts


@pytest.mark.parametrize("seed", range(by_tier(quick=1, full=3)))
async def test_writes_go_on_and_bring_no_copy_back(tmp_path, monkeypatch, seed):
    texts = await planted(tmp_path, seed)
    database, loop = Sqlite(tmp_path / "baton.db", lambda: 0), asyncio.get_running_loop()
    zero_gaps, written = PageFile.zero_gaps, []

    def write_first(file, pages, page_size):
        """If the whole pass held the writer's turn, this write would never end."""
        if len(pages) > 1:
            asyncio.run_coroutine_threadsafe(database.write(texts.churn), loop).result(60)
            written.append(pages)
        zero_gaps(file, pages, page_size)

    async def keep_busy():
        while not scrub.done():
            await database.write(texts.churn)
            await database.read(lambda tx: tx.rows("SELECT count(*) FROM by_key", {}))

    monkeypatch.setattr(PageFile, "zero_gaps", write_first)
    async with database.opened():
        scrub = asyncio.create_task(database.scrub())
        await asyncio.gather(scrub, keep_busy())
        assert len(written) > 10
        assert traces(tmp_path) == 0
        await database.write(lambda tx: texts.churn(tx, 1000))
        assert traces(tmp_path) == 0
    assert texts.are_whole_in(tmp_path / "baton.db")


async def test_another_writer_and_its_checkpoints_bring_no_copy_back(tmp_path, monkeypatch):
    texts = await planted(tmp_path, 1)
    checkpoint, calls = scrubbing.checkpoint, []
    other = connect(tmp_path / "baton.db")

    def interfere(connection, mode):
        calls.append(mode)
        if len(calls) < 20 and len(calls) % 4:
            with other:
                other.execute("BEGIN")
                texts.churn(SqliteTx(other), 100)
            other.execute("PRAGMA wal_checkpoint").fetchall()
        return checkpoint(connection, mode)

    monkeypatch.setattr(scrubbing, "checkpoint", interfere)
    async with (database := Sqlite(tmp_path / "baton.db", lambda: 0)).opened():
        with closing(other):
            await database.scrub()
            texts.churn(SqliteTx(other), 200)
        assert traces(tmp_path) == 0
    assert texts.are_whole_in(tmp_path / "baton.db")


async def test_a_long_read_delays_the_scrub_but_no_write(tmp_path):
    texts = await planted(tmp_path, 1)
    async with (database := Sqlite(tmp_path / "baton.db", lambda: 0)).opened():
        with closing(connect(tmp_path / "baton.db")) as reader:
            reader.executescript("BEGIN; SELECT count(*) FROM by_key")
            await database.write(texts.churn)
            scrub = asyncio.create_task(database.scrub())
            for _ in range(100):
                await database.write(texts.churn)
            assert not scrub.done()
        await scrub
        assert traces(tmp_path) == 0
    assert texts.are_whole_in(tmp_path / "baton.db")


async def test_a_file_with_pointer_maps_is_rewritten_instead(tmp_path):
    with closing(sqlite3.connect(tmp_path / "baton.db")) as db:
        db.executescript("PRAGMA auto_vacuum = INCREMENTAL; CREATE TABLE first (one)")
    texts = await planted(tmp_path, 1)
    async with (database := Sqlite(tmp_path / "baton.db", lambda: 0)).opened():
        await database.scrub()
        assert traces(tmp_path) == 0
    assert texts.are_whole_in(tmp_path / "baton.db")


def scrub_and_die(path, steps):
    """Die after so many lines of the scrub. Exits with 0 if it has fewer."""

    def trace(frame, event, argument):
        nonlocal steps
        if frame.f_code.co_filename == scrubbing.__file__:
            if (steps := steps - 1) < 0:
                os._exit(9)
            return trace
        return None

    async def scrub():
        async with (database := Sqlite(path, lambda: 0)).opened():
            await database.write(lambda tx: tx.run("UPDATE by_key SET state = state || '.'", {}))
            await database.scrub()

    threading.settrace(trace)
    asyncio.run(scrub())


@pytest.mark.slow
async def test_a_kill_at_any_point_harms_nothing_and_the_next_hub_finishes(tmp_path):
    texts = await planted(tmp_path, 2)
    processes = multiprocessing.get_context("forkserver")
    for steps in range(0, 10_000, STRIDE):
        path = tmp_path / str(steps) / "baton.db"
        path.parent.mkdir()
        shutil.copy(tmp_path / "baton.db", path)
        (process := processes.Process(target=scrub_and_die, args=(path, steps))).start()
        process.join()
        assert process.exitcode in (0, 9)
        async with Sqlite(path, lambda: 0).opened(migrate=True):
            await asyncio.to_thread(until, lambda folder=path.parent: traces(folder) == 0)
        assert texts.are_whole_in(path)
        if process.exitcode == 0:
            break
    assert steps > 5 * STRIDE


def test_a_hub_finishes_an_erasure_whose_scrub_failed(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    with ThreadHub(tmp_path) as hub:
        saved = hub.boot("rose").remember(text=WORD)
        copy = tmp_path / "baton.db.before-upgrade"
        copy.write_text(WORD)
        with monkeypatch.context() as patch:
            patch.setattr(upkeep, "remove_copies", fail)
            with hub.http() as http:
                response = http.post("/api/erase", json={"project": "shop", "id": saved.id})
            assert response.status_code == 503
            hub.stop()
        assert copy.exists()
        hub.start()
        until(lambda: traces(tmp_path) == 0, "the hub to finish the erasure")


async def test_the_wal_starts_over_while_writes_go_on(tmp_path):
    def write(tx):
        tx.run("REPLACE INTO hub_values VALUES ('big', hex(randomblob(50000)))", {})

    wal = tmp_path / "baton.db-wal"
    async with (database := Sqlite(tmp_path / "baton.db", lambda: 0)).opened(migrate=True):
        with closing(connect(tmp_path / "baton.db")) as reader:
            reader.executescript("BEGIN; SELECT count(*) FROM hub_values")
            while wal.stat().st_size < 2 * upkeep.WAL_BYTES:
                await database.write(write)
        for _ in range(5000):
            await database.write(write)
            await asyncio.sleep(0)
            if wal.stat().st_size <= upkeep.WAL_BYTES:
                break
        assert wal.stat().st_size <= upkeep.WAL_BYTES


async def test_closing_in_the_middle_of_a_scrub_logs_nothing(tmp_path, caplog):
    texts = await planted(tmp_path, 1)
    with closing(connect(tmp_path / "baton.db")) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM by_key")
        async with (database := Sqlite(tmp_path / "baton.db", lambda: 0)).opened(migrate=True):
            await database.write(texts.churn)
            await asyncio.to_thread(until, lambda: database._upkeep.is_scrubbing)
    database = None
    await asyncio.sleep(0)
    gc.collect()
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
    assert texts.are_whole_in(tmp_path / "baton.db")


def test_the_wal_never_starts_over_under_a_checkpoint_that_copies(tmp_path, monkeypatch):
    """SQLite before 3.51.3 can lose commits if it does."""
    path, checkpoint, passes = tmp_path / "baton.db", checkpoints.checkpoint, []

    def write_first(connection, mode):
        if mode != "PASSIVE":
            return checkpoint(connection, mode)
        salt = salt_of(wal_of(path))
        if passes:
            writer.execute("INSERT INTO texts VALUES ('late')")
        _, _, copied = outcome = checkpoint(connection, mode)
        passes.append({"started over": salt_of(wal_of(path)) != salt, "copied": copied > 0})
        return outcome

    monkeypatch.setattr(checkpoints, "checkpoint", write_first)
    with closing(connect(path)) as writer:
        writer.executescript(f"{FILE_FORMAT}; CREATE TABLE texts AS SELECT zeroblob(2000000)")
        checkpoints.restart_wal(file := PageFile(path), nullcontext)
    file.close()
    assert passes == [
        {"started over": False, "copied": True},
        {"started over": True, "copied": False},
    ]
