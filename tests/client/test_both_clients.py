"""One set of tests, run against `Client` and `AsyncClient`."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from anyio.from_thread import start_blocking_portal

from hub.client import AsyncClient, Client, LeaseLost, LeaseRefused, feed, route
from hub.client.local import control
from hub.errors import NotFound, Refused, TooLarge, Unavailable
from tests.local.laptop import Laptop
from tests.support.hubs import until


class Waited:
    """An `AsyncClient` in another thread's event loop, called as a `Client` is."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def __getattr__(self, name):
        method = getattr(self.client, name)
        return lambda *args, **kwargs: self.portal.call(partial(method, *args, **kwargs))

    def hold(self, *args, **kwargs):
        return self.portal.wrap_async_context_manager(self.client.hold(*args, **kwargs))

    def follow(self, *args, **kwargs):
        entries = self.client.follow(*args, **kwargs)
        try:
            while True:
                yield self.portal.call(anext, entries)
        finally:
            self.portal.call(entries.aclose)


@pytest.fixture(params=["Client", "AsyncClient"])
def connect(request, monkeypatch):
    monkeypatch.setattr(feed, "RECONNECT_SECONDS", 0.02)
    with ExitStack() as stack:

        def new(*args, **kwargs):
            if request.param == "Client":
                return stack.enter_context(Client(*args, **kwargs))
            portal = stack.enter_context(start_blocking_portal())
            managed = portal.wrap_async_context_manager(AsyncClient(*args, **kwargs))
            return Waited(portal, stack.enter_context(managed))

        yield new


@pytest.fixture
def client(lite_hub, connect):
    return connect(lite_hub.url, lite_hub.token)


def test_both_have_the_same_methods():
    blocking, awaited = ({n for n in dir(each) if n[0] != "_"} for each in (Client, AsyncClient))
    assert blocking == awaited - {"target"}


def test_results_are_typed_and_errors_are_raised(client):
    session = client.boot(project="shop", agent="rose").session
    assert client.claim(["a.py"], session=session).leases[0].path == "a.py"
    with pytest.raises(NotFound) as raised:
        client.release(paths=["a.py"], session="s-none")
    assert raised.value.code == "unknown_session"
    with pytest.raises(TooLarge):
        client.handoff("x" * 2**21, session=session)
    # Each call has its own key, so a program that means two gets two.
    assert client.handoff("same", session=session).id != client.handoff("same", session=session).id


def test_a_call_outlasts_a_restart_but_not_a_hub_that_stays_away(lite_hub, client, monkeypatch):
    session = client.boot(project="shop", agent="rose").session
    lite_hub.stop()
    with monkeypatch.context() as patch, pytest.raises(Unavailable, match="Cannot reach"):
        patch.setattr(route, "RETRY_DELAYS", (0, 0))
        client.whoami()
    with ThreadPoolExecutor() as pool:
        handoff = pool.submit(client.handoff, "sent while it was down", session=session)
        lite_hub.start()
        assert handoff.result().id


def test_hold_refuses_and_releases_only_its_own(lite_hub, client):
    rose, kai = lite_hub.boot("rose"), lite_hub.boot("kai")
    with pytest.raises(KeyError), client.hold(["src/"], session=rose.session) as hold:
        assert kai.check(paths=["src/a"]).holders[0].token == hold.token
        with pytest.raises(LeaseRefused, match="rose"), client.hold(["src/a"], session=kai.session):
            pytest.fail("entered without the lease")
        raise KeyError
    assert kai.check(paths=["src/a"]).free

    rose.claim(paths=["src/mine.py", "also.py"])
    kai.message(text="hello")
    with client.hold(["src/", "also.py"], session=rose.session) as hold:
        assert hold.notices[-1].text == "hello"
    assert [lease.path for lease in rose.check(paths=["**"]).yours] == ["also.py", "src/mine.py"]


def test_hold_reports_a_loss_during_the_block_or_at_its_end(lite_hub, client):
    session, told = lite_hub.boot("rose").session, threading.Event()
    with (
        pytest.raises(LeaseLost, match="expired"),
        client.hold(["a"], session=session, ttl=2, on_lost=lambda hold: told.set()),
    ):
        lite_hub.clock.advance(2)
        assert told.wait(30)
    with pytest.raises(LeaseLost, match="broke it"), client.hold(["a.py"], session=session):
        client.break_lease(["a.py"], project="shop")


def test_a_hold_is_lost_when_the_hub_is_away_for_its_ttl(lite_hub, client):
    session = lite_hub.boot("rose").session
    with (
        pytest.raises(LeaseLost, match="not confirmed"),
        client.hold(["a"], session=session, ttl=1) as hold,
    ):
        lite_hub.stop()
        until(lambda: hold.lost, "the hold to give up")
        lite_hub.start()


def test_the_feed_is_followed_across_a_restart(lite_hub, client):
    rose = lite_hub.boot("rose")
    entries = client.follow("shop", after=-1)
    assert next(entries).kind == "session.started"
    lite_hub.restart()
    summary = "after\u2028the restart, " + "and on " * 1000 + "to its end"
    rose.handoff(summary=summary)
    assert next(entries).body["summary"] == summary
    entries.close()
    with pytest.raises(Refused):
        next(client.follow("shop", after=99))


@contextmanager
def other_program(port):
    """A server that is no hub. It keeps the headers of its requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.headers)
            self.send_error(404)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield requests
        finally:
            server.shutdown()


@pytest.mark.slow
def test_the_local_hub_is_found_on_a_new_port_and_the_old_gets_no_token(tmp_path, connect):
    with Laptop(tmp_path) as laptop:
        caller, reader = connect(settings=laptop.settings), connect(settings=laptop.settings)
        session = caller.boot(project="shop", agent="rose").session
        entries = reader.follow("shop", after=-1)
        next(entries)
        port = laptop.hub.port
        control.stop(laptop.settings)
        with other_program(port) as requests:
            caller.handoff("at the new port", session=session)
            assert next(entries).body["summary"] == "at the new port"
        entries.close()
    assert requests
    assert not any("Authorization" in headers for headers in requests)


def test_a_feed_takes_pieces_of_any_size_and_drops_a_line_that_was_cut():
    reader = feed.Feed("a shop", None)
    sent = b'id: 4\n\nid: 5\ndata: {"index": 5}\n\nid: 6\ndata: {"ind'
    assert [entry for byte in sent for entry in reader.read(bytes([byte]))] == [{"index": 5}]
    reader.pause_after(Unavailable("The hub hung up."))
    assert reader.path == "/api/events?project=a+shop&after=5"
    assert list(reader.read(b'data: {"index": 6}\n')) == [{"index": 6}]
