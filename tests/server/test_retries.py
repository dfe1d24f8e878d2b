import json
import socket

import pytest

from tests.support.hubs import until


def count(hub, kind):
    return len(hub.api.ledger(project="shop", kind=kind).entries)


def test_a_handoff_whose_answer_was_lost_is_not_doubled(hub):
    sent = {"session": hub.boot("rose").session, "summary": "done"}
    body = json.dumps(sent)
    with socket.create_connection(("127.0.0.1", hub.port)) as connection:
        connection.sendall(
            f"POST /api/handoff HTTP/1.1\r\nHost: localhost\r\nIdempotency-Key: k1\r\n"
            f"Authorization: Bearer {hub.token}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        [first] = until(lambda: hub.api.handoffs(project="shop").handoffs)
    hub.restart()
    hub.clock.advance(3600)

    with hub.http() as http:

        def post(key, **changes):
            return http.post("/api/handoff", json=sent | changes, headers={"Idempotency-Key": key})

        assert post("k1").json()["id"] == first.id
        assert count(hub, "handoff") == 1
        assert post("k1", summary="other").json()["error"]["code"] == "idempotency_key_reused"
        assert post("k2").json()["id"] != first.id


@pytest.mark.parametrize(
    ("operation", "arguments", "kind"),
    [
        ("handoff", {"summary": "done"}, "handoff"),
        ("message", {"text": "hello"}, "message"),
        ("todo", {"action": "add", "text": "next"}, "todo.added"),
    ],
)
def test_a_repeat_within_a_minute_returns_the_first_result(hub, operation, arguments, kind):
    rose = hub.boot("rose")
    first = rose.call(operation, **arguments)
    hub.clock.advance(59)
    rose.check(paths=["a.py"])
    assert rose.call(operation, **arguments) == first
    assert count(hub, kind) == 1

    hub.clock.advance(2)
    assert rose.call(operation, **arguments) != first
    rose.claim(paths=["a.py"])
    rose.call(operation, **arguments)
    hub.boot("rose").call(operation, **arguments)
    assert count(hub, kind) == 4


def test_a_retry_of_a_large_break_leaves_later_leases_alone(lite_hub):
    rose, paths = lite_hub.boot("rose"), [f"src/{number}.py" for number in range(501)]
    request = {"json": {"project": "shop", "paths": ["src/"]}, "headers": {"Idempotency-Key": "k"}}
    with lite_hub.http() as http:
        rose.claim(paths=paths)
        first = http.post("/api/break_lease", **request).json()
        rose.claim(paths=paths)
        assert http.post("/api/break_lease", **request).json() == first
    assert len(first["released"]) == rose.status().lease_count == 501
