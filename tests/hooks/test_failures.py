"""Whatever goes wrong, the hook ends soon, blocks nothing and leaks no token."""

import json
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from adapters.hooks.local_hub import find_hub
from hub.base.settings import Settings
from hub.client.local import control
from hub.client.target import find_target
from tests.hooks.chats import CLIENTS, HOOK, SILENCE, Claude, run_hook
from tests.hooks.repositories import write
from tests.support.commands import REAL_DEADLINES
from tests.support.hubs import ProcessHub, clean_environment, until
from tests.support.needs import require


@contextmanager
def stranger(reply):
    """A server that sends the same bytes to every request, and keeps the requests' headers."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            requests.append(self.headers)
            self.wfile.write(reply)

        do_GET = do_POST

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def test_an_outage_is_told_to_the_user_once_and_blocks_nothing(hub, briefed, kind):
    chat = briefed(kind=kind)
    for _ in range(2):
        chat.edit("src/cart.py")
        hub.stop()
        said = chat.edit("src/cart.py")
        assert "edits are unchecked" in said.warning
        assert said._replace(warning="") == SILENCE
        assert chat.shell("git reset --hard") == SILENCE
        assert {chat.stop(active) for active in (False, True) * 2} == {SILENCE}
        hub.start()
    assert not (hub.home / "hook-started-hub").exists(), "a team's hub has no stand-in"


def test_a_hub_that_accepts_and_never_answers_is_given_up(hub, shop):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        said = Claude(shop, hub.env | REAL_DEADLINES | {"BATON_URL": url}).edit("src/cart.py")
    assert "did not answer in time" in said.warning


@pytest.mark.parametrize("whole", [True, False])
def test_a_pipe_that_stays_open_does_not_hold_the_hook(hub, shop, whole):
    event = json.dumps({"session_id": "1", "cwd": str(shop), "hook_event_name": "SessionStart"})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    env = hub.env if whole else hub.env | REAL_DEADLINES
    with subprocess.Popen([HOOK, "claude-code"], env=env, text=True, **pipes) as hook:
        hook.stdin.write(event if whole else event[:-1])
        hook.stdin.flush()
        assert hook.wait() == 0
        assert ("Baton briefing" in hook.stdout.read()) == whole


@pytest.mark.parametrize(
    "reply",
    [
        b"",
        b"SSH-2.0\r\n",
        b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 3\r\n\r\n<p>",
        b"HTTP/1.1 307 Moved\r\nLocation: /elsewhere\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}",
        b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{",
    ],
)
def test_an_answer_that_is_not_batons_blocks_nothing(hub, shop, reply):
    with stranger(reply) as (url, requests):
        said = Claude(shop, hub.env | {"BATON_URL": url}).edit("src/cart.py")
    assert "edits are unchecked" in said.warning
    assert (said.denial, len(requests)) == ("", 1)


def test_an_edit_is_one_request_and_a_proxy_may_chunk_its_answer(hub, shop):
    chunks = [b'{"refusal": ', b'"Held"}', b""]
    reply = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
    reply += b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks)
    with stranger(reply) as (url, requests):
        assert "Held" in Claude(shop, hub.env | {"BATON_URL": url}).edit("src/cart.py").denial
    assert len(requests) == 1


@pytest.mark.slow
def test_a_hubs_certificate_is_checked(shop, tmp_path):
    require(shutil.which("openssl"), "openssl")
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=hub -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *request.split(), "-out", "cert", "-keyout", "key"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tls = {"BATON_TLS_CERT": str(tmp_path / "cert"), "BATON_TLS_KEY": str(tmp_path / "key")}
    with ProcessHub(tmp_path / "home", **tls) as hub:
        env = hub.env | {"BATON_URL": f"https://127.0.0.1:{hub.port}"}
        assert "certificate verify failed" in Claude(shop, env).start().warning
        env["SSL_CERT_FILE"] = tls["BATON_TLS_CERT"]
        assert "Baton briefing" in Claude(shop, env).start().context


def test_a_wrong_token_and_a_damaged_record_are_named(hub, shop):
    assert "refused the token" in Claude(shop, hub.env | {"BATON_TOKEN": "x"}).start().warning
    write(shop, ".git/baton.json", "{")
    assert "baton.json is damaged" in Claude(shop, hub.env).edit("src/cart.py").warning


def test_the_local_hub_is_started_and_whoever_has_its_old_port_gets_no_token(shop, tmp_path):
    env = clean_environment(BATON_HOME=str(tmp_path / "new"), BATON_EMBEDDINGS="off")
    chat = Claude(shop, env)
    with stranger(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n") as (url, requests):
        write(tmp_path, "new/hub.json", json.dumps({"url": url, "pid": 0, "instance": "old"}))
        write(tmp_path, "new/token", "the-local-token-of-this-test")
        first = chat.start()
        until(lambda: control.running(Settings(env)), "the hub that the hook started")
    try:
        assert "Baton briefing" in first.context + chat.prompt().context
        assert requests
        assert not any("Authorization" in headers for headers in requests)
    finally:
        control.stop(Settings(env))


@pytest.mark.parametrize("logged_in", [False, True])
@pytest.mark.parametrize("token", ["", "given"])
@pytest.mark.parametrize(
    "url", ["", "{hub}/mcp/", "HTTPS://Team.example.test:443/", "http://b.test"]
)
def test_the_hook_finds_the_hub_that_commands_find(hub, monkeypatch, logged_in, token, url):
    write(hub.home, "token", "local\n")
    if logged_in:
        write(hub.home, "login.json", '{"url": "https://team.example.test", "token": "stored"}')
    for name, value in {"HOME": hub.home, "TOKEN": token, "URL": url.format(hub=hub.url)}.items():
        monkeypatch.setenv(f"BATON_{name}", str(value))

    def outcome(find):
        try:
            found = find()
        except Exception as error:
            return "no token for" in str(error)
        return found.url, found.token

    assert outcome(find_hub) == outcome(lambda: find_target(Settings())) is not False


@pytest.mark.parametrize("client", CLIENTS)
def test_foreign_and_broken_payloads_change_nothing(hub, shop, client):
    cursor = {
        "hook_event_name": "preToolUse",
        "conversation_id": "1",
        "workspace_roots": [str(shop)],
    }
    wrong_types = {"hook_event_name": "PreToolUse", "session_id": 1, "tool_input": [], "input": 2}
    for payload in (b"", b"[1]", b"\xff{}", b"{}", cursor, wrong_types):
        assert run_hook(client, payload, hub.env) == {}


def test_a_wrong_client_name_is_not_taken_for_a_denial():
    done = subprocess.run([HOOK, "emacs"], capture_output=True, text=True, check=False)
    assert (done.returncode, "claude-code" in done.stderr) == (1, True)


def test_the_doctors_round_trip_records_nothing(hub, shop, tmp_path):
    def probe(folder, **variables):
        event = {"hook_event_name": "BatonDoctor", "cwd": str(folder)}
        return run_hook("codex", event, hub.env | variables)["baton"]

    assert probe(shop) == {"ok": True, "project": "shop", "hub": hub.url}
    assert "not enrolled" in probe(tmp_path)["problem"]
    assert "refused the token" in probe(shop, BATON_TOKEN="x")["problem"]
    assert hub.sql("SELECT count(*) FROM entries") == [(0,)]


def test_an_edit_imports_next_to_nothing(hub, shop, kind):
    """Start-up is the hook's whole cost, and any of `re`, `json` or `typing` would double it."""

    def imported(code, data=""):
        command = [sys.executable, "-X", "importtime", "-c", code, kind.client]
        done = subprocess.run(command, input=data, env=hub.env, capture_output=True, text=True)
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    tool, arguments = kind(shop, hub.env).edit_call("src/cart.py")
    event = {"session_id": "1", "cwd": str(shop), "hook_event_name": kind.before}
    event |= {"tool_name": tool, "tool_input": arguments, "hook": kind.before}
    event |= {"input": {"tool": tool, "sessionID": "1"}, "output": {"args": arguments}}
    by_hook = imported("from adapters.hooks.main import main; main()", json.dumps(event))
    assert not hub.api.check(project="shop", paths=["src/cart.py"]).free
    extra = {name for name in by_hook - imported("pass") if not name.startswith("adapters")}
    extra = {name for name in extra if not name.startswith("hub.base.discovery.")}
    assert extra <= {
        "__future__",
        "_json",
        "_socket",
        "hub",
        "hub.errors",
        "hub.base",
        "hub.base.discovery",
    }


@pytest.mark.parametrize("warned_before", [False, True])
def test_a_boot_that_the_hub_missed_still_joins_the_chats_session(hub, shop, kind, warned_before):
    chat = kind(shop, hub.env)
    hub.stop()
    if warned_before:
        assert chat.start().warning
    guess = {"project": "a guess", "agent": "me", "session": "made up", "task": "tax"}
    said = chat.tool(chat.before, chat.mcp_prefix + "boot", guess)
    hub.start()

    booted = hub.api.call("boot", **said.arguments)

    assert bool(said.warning) != warned_before
    assert booted.project == "shop"
    assert chat.call(hub, "boot").session == booted.session
    [session] = hub.api.status(project="shop").sessions
    assert (session.task, session.branch) == ("tax", "main")
