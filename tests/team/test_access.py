"""Every route, against every role and a foreign project."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from hub import app
from hub.engine.arguments import arguments_of
from hub.errors import Forbidden, Invalid, NotFound, Unauthorized
from hub.work.leases.queue import Claims
from tests.support.feed import open_feed
from tests.support.hubs import clean_environment, run_baton, until

# Spelled out, so that a new operation or a changed role must be decided here too.
LEAST_ROLE = {
    "read": """attach author briefing check check_commit checkpoint conflicts erasures export
        handoffs last_verified ledger list_records memories projects prove prove_growth recall
        search_index sessions sign_in_link standup stats status timeline todo verify whoami why""",
    "write": """add_records boot chat_call chat_discard chat_edit chat_end chat_prompt chat_shell
        chat_shell_done chat_start chat_turn_end claim decide_erasures edit_memory erase forget
        forget_memory handoff leave message name_records release remember resolve unforget""",
    "admin": """break_lease confirm_tokens create_token decide list_tokens rebuild rename_project
        revoke_token""",
}
ROLES = list(LEAST_ROLE)
SAMPLES = {"string": "x", "array": ["x"], "integer": 1, "number": 1, "boolean": False, "object": {}}


def least_role(name):
    [role] = [role for role, names in LEAST_ROLE.items() if name in names.split()]
    return role


def sample(operation, **scope):
    """Arguments that pass validation, so that only access decides the answer."""
    arguments = arguments_of(operation.request)
    sent = {a.name: (a.choices or [SAMPLES[a.type]])[0] for a in arguments if a.required}
    sent |= {a.name: [] for a in arguments if a.required and a.item_type == "object"}
    return sent | {k: v for k, v in scope.items() if k in {a.name for a in arguments}}


@pytest.mark.parametrize("role", ROLES)
def test_each_role_reaches_exactly_its_operations(hub, role):
    user = hub.user("ana", role=role)
    hub.boot("rose")
    session = user.boot("claude").session if role != "read" else None
    with hub.http(user.token) as http:
        for name, operation in app.OPERATIONS.items():
            sent = sample(operation, project="shop", session=session, create=False)
            status = http.post(f"/api/{name}", json=sent).status_code
            allowed = ROLES.index(role) >= ROLES.index(least_role(name))
            assert (status in (200, 400, 404, 409)) if allowed else status == 403, (name, status)


def test_a_reader_cannot_write_through_an_operation_that_also_reads(hub):
    with pytest.raises(Forbidden):
        hub.user("ana", role="read").attach(project="shop", agent="ana")
    assert hub.api.projects().projects == []


@pytest.mark.parametrize("role", ROLES)
def test_no_route_reaches_a_foreign_project_or_session(hub, role):
    user = hub.user("ana", role=role, projects=["Mine"])
    rose = hub.boot("rose", "foreign")
    rose.handoff(summary="classified", todos=["classified"])
    before = hub.sql("SELECT * FROM logs")
    with hub.http(user.token) as http:
        for name, operation in app.OPERATIONS.items():
            for scope in ({"project": "foreign"}, {"session": rose.session}, {"project": "~owner"}):
                sent = sample(operation, **scope)
                response = http.post(f"/api/{name}", json=sent)
                assert "classified" not in response.text
                if scope.items() <= sent.items():
                    assert response.status_code in (400, 403, 404), (name, scope)
                else:
                    assert "foreign" not in response.text, name
        assert http.get("/api/events?project=foreign").status_code == 403
        for operation in ("verify", "rebuild"):
            streamed = http.post(f"/api/{operation}/progress", json={"project": "foreign"})
            assert '"status":403' in streamed.text
        assert http.get("/backup").status_code == 403
        assert http.post("/api/create_token", json={"user": "x"}).status_code == 403
    assert hub.sql("SELECT * FROM logs") == before


@pytest.mark.anyio
async def test_mcp_applies_the_same_rules(hub):
    rose, ana = hub.boot("rose"), hub.user("ana", projects=["mine"])
    async with hub.mcp(ana.token) as client:
        for arguments in ({"project": "shop"}, {"session": rose.session}):
            assert (await client.call_tool("check", {"paths": ["a"], **arguments})).is_error
        assert not (await client.call_tool("boot", {"project": "mine", "agent": "c"})).is_error


def test_a_session_belongs_to_its_token_and_entries_name_its_user(hub):
    first, second = hub.user("Ana"), hub.user("ana")
    claude = first.boot("claude")
    claude.claim(paths=["a.py"])
    for other in (second, hub.api):
        with pytest.raises(NotFound):
            other.release(session=claude.session, paths=["**"])
    assert claude.handle == "ana/claude-1"
    assert {(e.user, e.agent) for e in claude.ledger().entries} == {("ana", "claude")}


def test_tokens_are_shown_once_and_expire(hub):
    made = hub.cli("token", "create", "ana", "--project", "shop", "--expires", "1h", "--json")
    token = json.loads(made.stdout)["token"]
    assert hub.caller(token).whoami().projects == ["shop"]
    assert token not in hub.cli("token", "list").stdout + str(hub.sql("SELECT * FROM tokens"))
    assert hub.sql("SELECT * FROM retries") == []
    hub.clock.advance(3600)
    hub.restart()
    with pytest.raises(Unauthorized, match="expired"):
        hub.caller(token).whoami()


def test_a_token_reaches_every_project_only_if_that_is_asked_for(lite_hub):
    assert "--all-projects" in lite_hub.cli("token", "create", "ana", status=2).stderr
    for unclear in (
        {},
        {"projects": []},
        {"projects": ""},
        {"projects": [""]},
        {"project": " , "},
        {"projcts": ["shop"]},
        {"all_projects": "false"},
        {"all_projects": True, "projects": ["shop"]},
    ):
        with pytest.raises(Invalid):
            lite_hub.api.create_token(user="ana", **unclear)
    assert lite_hub.api.list_tokens().tokens == []

    made = lite_hub.cli("token", "create", "ana", "--all-projects").stdout
    assert "for all projects" in made
    assert lite_hub.caller(made.split()[0]).boot("claude", "a-later-project").handle


def test_one_project_may_be_named_in_the_singular(hub):
    assert hub.user("ana", project="Shop").whoami().projects == ["shop"]


def test_revoking_ends_calls_feeds_and_waits(hub):
    rose, ana = hub.boot("rose"), hub.user("ana")
    rose.claim(paths=["a.py"])
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(ana.boot("claude").claim, paths=["a.py"], wait=50)
        until(lambda: hub.engine.service(Claims).line("shop").waiters())
        with open_feed(hub, ana.token) as entries:
            hub.cli("token", "revoke", ana.token_id)
            rose.handoff(summary="after the revocation")
            assert "handoff" not in [entry.kind for entry in entries]
        with pytest.raises(Unauthorized, match="revoked"):
            waiting.result()
    assert rose.check(paths=["a.py"]).free
    with pytest.raises(Unauthorized, match="revoked"):
        ana.whoami()


def test_login_checks_the_token_and_ties_it_to_its_hub(lite_hub, tmp_path):
    token, env = lite_hub.user("ana").token, clean_environment(BATON_HOME=str(tmp_path / "ana"))
    run_baton("login", lite_hub.url, input="wrong\n", env=env, status=2)
    assert not (tmp_path / "ana/login.json").exists()
    assert "unencrypted" in run_baton("login", "http://hub.example.test", env=env, status=2).stderr

    run_baton("login", f"{lite_hub.url}/mcp", input=f"{token}\r\n", env=env)

    assert run_baton("whoami", env=env).stdout.startswith("ana,")
    assert run_baton("token", "show", env=env).stdout == f"{token}\n"
    elsewhere = env | {"BATON_URL": f"http://localhost:{lite_hub.port}"}
    assert "no token for" in run_baton("whoami", env=elsewhere, status=2).stderr
    run_baton("logout", env=env)
    assert not (tmp_path / "ana/login.json").exists()


def test_a_scraper_may_name_the_pods_address_but_needs_a_token(lite_hub):
    scraper = lite_hub.user("prometheus", role="read", project="metrics")
    pod = {"Host": "pod.example.test:7420"}
    with lite_hub.http(scraper.token) as http:
        assert "baton_open_feeds" in http.get("/metrics", headers=pod).text
        for wrong in ("", "Bearer wrong"):
            assert http.get("/metrics", headers=pod | {"Authorization": wrong}).status_code == 401
        assert http.post("/api/whoami", json={}, headers=pod).status_code == 403
