"""Links, cookies and keys, over plain HTTP."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest

from hub import app
from hub.server.dashboard.routes import OPERATIONS, STATIC
from tests.support.hubs import ThreadHub

DAY = 24 * 3600


class Tab(httpx2.Client):
    """Sends what the dashboard's page sends."""

    def __init__(self, hub):
        headers = {"origin": hub.url, "baton-key": "none", "connection": "close"}
        super().__init__(base_url=f"{hub.url}/dashboard", headers=headers, timeout=60)

    def sign_in(self, code):
        response = self.post("/sign-in", content=code)
        if response.is_success:
            self.headers["baton-key"] = response.json()["key"]
        return response

    def call(self, operation, headers=None, **arguments):
        return self.post(f"/call/{operation}", json=arguments, headers=headers)


@pytest.fixture
def tab():
    with ExitStack() as stack:

        def open_tab(hub, user=None):
            opened = stack.enter_context(Tab(hub))
            if user:
                opened.sign_in(user.sign_in_link().code).raise_for_status()
            return opened

        yield open_tab


def test_of_many_who_race_for_a_link_one_signs_in(hub, tab):
    code, tabs = hub.api.sign_in_link().code, [tab(hub) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(lambda each: each.sign_in(code).status_code, tabs))
    assert sorted(statuses) == [200] + [401] * 5
    assert [each.call("whoami").status_code for each in tabs] == statuses


def test_a_link_lasts_ten_minutes_and_a_sign_in_thirty_days(hub, tab):
    early, late, mine = hub.api.sign_in_link().code, hub.api.sign_in_link().code, tab(hub)
    hub.clock.advance(599)
    assert mine.sign_in(early).status_code == 200
    hub.clock.advance(1)
    assert tab(hub).sign_in(late).json()["error"]["code"] == "link_spent"
    hub.clock.advance(30 * DAY - 2)
    assert mine.call("whoami").status_code == 200
    hub.clock.advance(1)
    assert mine.call("whoami").status_code == 401
    hub.api.sign_in_link()
    assert hub.sql("SELECT count(*) FROM sign_ins") == [(1,)]


@pytest.mark.parametrize("code", [b"", b"nonsense", b"\xff\x00"])
def test_a_wrong_code_is_refused(lite_hub, tab, code):
    assert tab(lite_hub).sign_in(code).status_code == 401


def test_links_and_sign_ins_outlast_a_restart(hub, tab):
    mine, code = tab(hub, hub.api), hub.api.sign_in_link().code
    hub.restart()
    assert mine.call("whoami").json()["user"] == "owner"
    assert tab(hub).sign_in(code).status_code == 200


def test_a_sign_in_has_its_tokens_role_and_projects(hub, tab):
    hub.boot("rose")
    hub.boot("rose", "secret")
    mine = tab(hub, hub.user("ana", role="read", projects=["shop"]))
    assert [each["name"] for each in mine.call("projects").json()["projects"]] == ["shop"]
    assert mine.call("timeline", project="shop").status_code == 200
    assert mine.call("timeline", project="secret").status_code == 403
    assert mine.post("/events?project=secret").status_code == 403
    assert mine.call("break_lease", project="shop", paths=["a"]).status_code == 403
    assert mine.call("attach", project="shop", agent="dashboard").status_code == 403


def test_revoking_a_token_ends_its_links_sign_ins_and_feeds(hub, tab):
    ana = hub.user("ana")
    mine, code = tab(hub, ana), ana.sign_in_link().code
    with mine.stream("POST", "/events?project=shop") as feed:
        assert feed.status_code == 200
        hub.api.revoke_token(id=ana.token_id)
        assert b"data:" not in feed.read()
    assert "revoked" in mine.call("whoami").json()["error"]["message"]
    assert tab(hub).sign_in(code).status_code == 401


def test_replacing_the_hubs_own_token_ends_only_its_sign_ins(tmp_path, tab):
    with ThreadHub(tmp_path / "home") as hub:
        owners, anas = tab(hub, hub.api), tab(hub, hub.user("ana"))
        code = hub.api.sign_in_link().code
        hub.settings.environ["BATON_TOKEN"] = "another-token"
        hub.restart()
        assert owners.call("whoami").status_code == 401
        assert tab(hub).sign_in(code).status_code == 401
        assert anas.call("whoami").status_code == 200


def test_signing_out_ends_the_sign_in_and_its_feed(hub, tab):
    mine, rose = tab(hub, hub.api), hub.boot("rose")
    cookie = "{}={}".format(*next(iter(mine.cookies.items())))
    with mine.stream("POST", "/events?project=shop") as feed:
        assert mine.post("/sign-out").status_code == 200
        rose.claim(paths=["a.py"])
        assert b"data:" not in feed.read()
    assert not mine.cookies
    assert mine.call("whoami", {"cookie": cookie}).status_code == 401


def test_the_cookie_and_the_key_are_each_useless_alone(lite_hub, tab):
    mine, other = tab(lite_hub, lite_hub.api), tab(lite_hub, lite_hub.api)
    assert mine.call("whoami", {"baton-key": other.headers["baton-key"]}).status_code == 401
    assert tab(lite_hub).call("whoami", {"baton-key": mine.headers["baton-key"]}).status_code == 401
    assert mine.post(f"{lite_hub.url}/api/whoami").status_code == 401
    assert mine.call("whoami").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://127.0.0.1:1"},
        {"origin": "http://127.0.0.1:1", "sec-fetch-site": "same-site"},
        {"origin": "http://localhost:{port}"},
        {"origin": "null"},
        {"origin": ""},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_another_origin_is_refused_even_with_every_secret(lite_hub, tab, headers):
    mine, code = tab(lite_hub, lite_hub.api), lite_hub.api.sign_in_link().code
    headers = {name: value.format(port=lite_hub.port) for name, value in headers.items()}
    for path in ("/call/whoami", "/events?project=shop", "/sign-out", "/sign-in"):
        assert mine.post(path, content=code, headers=headers).status_code == 403
    assert mine.sign_in(code).status_code == 200


def test_a_sign_in_belongs_to_the_scheme_that_it_was_made_on(lite_hub, tab):
    secure = {"origin": lite_hub.url.replace("http:", "https:")}
    assert tab(lite_hub, lite_hub.api).call("whoami", secure).status_code == 401


def test_a_sign_in_cannot_make_tokens_or_links(lite_hub, tab):
    mine = tab(lite_hub, lite_hub.api)
    assert mine.call("create_token", user="eve").status_code == 403
    assert mine.call("sign_in_link").status_code == 403
    assert app.OPERATIONS.keys() >= OPERATIONS


def test_no_secret_is_stored_or_sent_twice(lite_hub, tab):
    mine, code = tab(lite_hub), lite_hub.api.sign_in_link().code
    unused = lite_hub.api.sign_in_link().code
    response = mine.sign_in(code)
    value, *attributes = response.headers["set-cookie"].split("; ")
    assert set(attributes) == {"HttpOnly", f"Max-Age={30 * DAY}", "SameSite=strict"}
    assert lite_hub.token not in f"{response.headers} {response.text}"
    stored = str(lite_hub.sql("SELECT * FROM sign_ins"))
    secrets = unused, value.partition("=")[2], response.json()["key"], lite_hub.token
    assert not any(secret in stored for secret in secrets)


def test_the_page_is_public_and_under_a_strict_policy(lite_hub):
    with httpx2.Client(base_url=lite_hub.url) as anyone:
        policy = anyone.get("/").headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        for file in filter(os.path.isfile, STATIC.rglob("*")):
            served = anyone.get(f"/static/{file.relative_to(STATIC).as_posix()}")
            assert served.content == file.read_bytes()
        assert anyone.get("/static/%2e%2e/routes.py").status_code == 404


def test_open_hands_the_browser_a_working_link(lite_hub, tab, tmp_path):
    seen, script = tmp_path / "seen", tmp_path / "browser.py"
    script.write_text(f"import sys\nwith open({str(seen)!r}, 'w') as f: f.write(sys.argv[1])")
    env = {"BROWSER": f"'{sys.executable}' '{script}' %s"}
    lite_hub.cli("open", "--no-browser", env=env)
    printed = json.loads(lite_hub.cli("open", "--json", env=env).stdout)["url"]
    assert not seen.exists()
    assert lite_hub.cli("open", env=env).stdout.strip() == seen.read_text()
    for url in (printed, seen.read_text()):
        fragment = parse_qs(urlsplit(url).fragment)
        assert url.startswith(f"{lite_hub.url}/#") and fragment["project"] == ["shop"]
        assert tab(lite_hub).sign_in(fragment["link"][0]).status_code == 200
