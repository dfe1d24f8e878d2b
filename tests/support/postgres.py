"""A throw-away PostgreSQL cluster."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from glob import glob
from pathlib import Path

import psycopg

from hub.base.ids import new_id
from tests.support.hubs import until
from tests.support.needs import require

# PostgreSQL refuses to run as root.
USER = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


def find_programs():
    found = [
        *sorted(glob("/usr/lib/postgresql/*/bin/initdb"), reverse=True),
        shutil.which("initdb"),
    ]
    return Path(found[0]).parent if found[0] else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Cluster:
    def __init__(self, parent=None):
        self.folder = Path(tempfile.mkdtemp(prefix="baton-pg-", dir=parent))
        if USER:
            shutil.chown(self.folder, USER)
        self.port = free_port()
        self._run("initdb", "-U", "baton", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()

    def _run(self, program, *arguments):
        command = [find_programs() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=USER, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self._run("pg_ctl", "-w", "-l", self.folder / "log", "-o", options, "start")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "-w", "-m", mode, "stop")

    def url(self, database):
        return f"postgresql://baton@127.0.0.1:{self.port}/{database}"

    def _administer(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def create_database(self):
        name = new_id("test").replace("-", "_")
        self._administer(f"CREATE DATABASE {name}")
        return self.url(name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop("immediate")
        shutil.rmtree(self.folder)


@contextmanager
def pgbouncer(cluster, mode):
    """A real pooler in front of a new database. Yields its URL."""
    program = require(shutil.which("pgbouncer", path=f"{os.defpath}:/usr/sbin"), "PgBouncer")
    database, port = cluster.create_database().rpartition("/")[2], free_port()
    settings = cluster.folder / f"{database}.ini"
    settings.write_text(
        f"[databases]\n{database} = host=127.0.0.1 port={cluster.port} user=baton\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = any\npool_mode = {mode}\n"
    )

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([program, "-q", settings], user=USER) as process:
        try:
            until(listens, "PgBouncer to start")
            yield f"postgresql://baton@127.0.0.1:{port}/{database}"
        finally:
            process.kill()
