"""`baton start` takes up a new password for the same database."""

import psutil
import pytest


def test_start_restarts_a_hub_on_postgres_only_if_its_password_differs(laptop, postgres_url):
    renewed = postgres_url.replace("hunter2", "hunter3")
    laptop.baton("start", BATON_DATABASE_URL=postgres_url)
    first = laptop.hub
    laptop.baton("start", BATON_DATABASE_URL=postgres_url)
    laptop.baton("start")
    assert laptop.hub == first

    laptop.baton("start", BATON_DATABASE_URL=renewed)
    assert psutil.Process(laptop.hub.pid).environ()["BATON_DATABASE_URL"] == renewed

    laptop.baton("start", PGPASSWORD="hunter4")
    variables = psutil.Process(laptop.hub.pid).environ()
    assert (variables["BATON_DATABASE_URL"], variables["PGPASSWORD"]) == (renewed, "hunter4")
    assert laptop.hub.url == first.url
    files = [path for path in laptop.home.rglob("*") if path.is_file()]
    assert not any(b"hunter" in file.read_bytes() for file in files)


@pytest.mark.slow
def test_a_password_means_nothing_to_a_hub_on_sqlite(laptop):
    laptop.baton("start")
    first = laptop.hub
    laptop.baton("start", PGPASSWORD="hunter4")
    assert laptop.hub == first
