"""A backup does not know what the lost hub did afterwards."""

import httpx2
import pytest

from hub.errors import Forbidden, Invalid, NotFound, Refused, Unauthorized
from tests.support.hubs import ThreadHub, run_baton


@pytest.fixture
def restore(tmp_path, request):
    """Restores a backup into a new hub, on the kind of database that `hub` has."""

    def restored_like(hub, backup):
        url = hub.database_url and request.getfixturevalue("cluster").create_database()
        home = tmp_path / f"restored-{len(list(tmp_path.glob('restored-*')))}"
        restored = ThreadHub(home, url, hub.clock)
        restored.said = run_baton("restore", backup, env=restored.settings.environ).stdout
        return restored

    return restored_like


def back_up(hub, file):
    hub.cli("backup", file)
    return file


def grants(hub, project, count=5):
    """The fencing tokens of some grants in a row."""
    agent, tokens = hub.boot("kai", project), []
    for _ in range(count):
        tokens.append(agent.claim(paths=["@db"]).leases[0].token)
        agent.release(paths=["@db"])
    return tokens


@pytest.mark.slow
def test_fencing_tokens_grow_across_every_restore(hub, restore, tmp_path):
    tokens = {"shop": grants(hub, "shop"), "made-later": []}

    def work(on):
        for project, seen in tokens.items():
            seen += grants(on, project)
        assert on.api.verify().ok

    first = back_up(hub, tmp_path / "first")
    work(hub)
    with restore(hub, first) as restored:
        second = back_up(restored, tmp_path / "second")
        work(restored)
    for backup in (second, first):
        with restore(hub, backup) as restored:
            work(restored)

    for seen in tokens.values():
        assert seen == sorted(set(seen)) and seen[-1] < 2**53


def test_fencing_tokens_grow_though_the_lost_hubs_clock_was_ahead(lite_hub, restore, tmp_path):
    lite_hub.sql(f"INSERT INTO hub_values VALUES ('token_floor', '{2**52}')")
    backup = back_up(lite_hub, tmp_path / "backup")
    lost = grants(lite_hub, "shop")
    with restore(lite_hub, backup) as restored:
        assert min(grants(restored, "shop")) > max(lost) > 2**52


def test_a_hub_that_runs_during_the_restore_uses_the_new_floor(hub, tmp_path):
    with ThreadHub(tmp_path / "lost") as lost:
        backup = back_up(lost, tmp_path / "backup")
        issued = grants(lost, "shop")
    run_baton("restore", backup, env=hub.settings.environ)
    assert min(grants(hub, "shop")) > max(issued)


def test_a_restored_lease_still_excludes_but_outranks_no_later_holder(hub, restore, tmp_path):
    rose = hub.boot("rose")
    rose.claim(paths=["@db"])
    backup = back_up(hub, tmp_path / "backup")
    rose.release(paths=["@db"])
    later = grants(hub, "shop")

    with restore(hub, backup) as restored:
        assert not restored.boot("kai").claim(paths=["@db"]).granted
        assert restored.api.check(session=rose.session, paths=["@db"]).yours[0].token < min(later)
        restored.api.release(session=rose.session, paths=["@db"])
        held = restored.boot("ivy").claim(paths=["@other"]).leases[0].token
        restored.sql("UPDATE leases SET token = 1")
        restored.api.rebuild(project="shop")
        assert (held,) in restored.sql("SELECT token FROM leases") and held > max(later)


def test_claiming_a_restored_lease_again_gives_it_a_new_token_once(hub, restore, tmp_path):
    rose = hub.boot("rose")
    rose.claim(paths=["@db"])
    backup = back_up(hub, tmp_path / "backup")
    rose.release(paths=["@db"])
    later = grants(hub, "shop")

    with restore(hub, backup) as restored:
        claims = [restored.api.claim(session=rose.session, paths=["@db"]) for _ in range(2)]
        assert claims[0].leases[0].token == claims[1].leases[0].token > max(later)
        assert restored.api.verify().ok


def test_access_tokens_wait_for_the_owner(hub, restore, tmp_path):
    ana, bo, eve, gone = (hub.user(name, role="admin") for name in ("ana", "bo", "eve", "gone"))
    hub.api.revoke_token(id=gone.token_id)
    backup = back_up(hub, tmp_path / "backup")
    hub.api.revoke_token(id=eve.token_id)

    with restore(hub, backup) as restored:
        assert "3 access tokens" in restored.said and "token confirm --all" in restored.said
        for user in (ana, bo, eve):
            with pytest.raises(Unauthorized, match=f"baton token confirm {user.token_id}"):
                restored.caller(user.token).confirm_tokens(all=True)
        assert restored.cli("token", "list").stdout.count("unconfirmed") == 3
        assert restored.user("new").whoami().user == "new"

        restored.cli("token", "confirm", ana.token_id)
        assert restored.caller(ana.token).whoami().user == "ana"
        with pytest.raises(Forbidden, match="hub's own token"):
            restored.caller(ana.token).confirm_tokens(all=True)

        restored.cli("token", "revoke", eve.token_id)
        for error, wrong in ((Invalid, []), (NotFound, ["k-x"]), (Refused, [eve.token_id])):
            with pytest.raises(error):
                restored.api.confirm_tokens(ids=wrong and [bo.token_id, *wrong])
        assert [token.user for token in restored.api.confirm_tokens(all=True).tokens] == ["bo"]
        assert restored.caller(bo.token).whoami().user == "bo"
        for user in (eve, gone):
            with pytest.raises(Unauthorized, match="revoked"):
                restored.caller(user.token).whoami()
        assert "No token was unconfirmed" in restored.cli("token", "confirm", "--all").stdout


def test_a_used_dashboard_link_stays_used(hub, restore, tmp_path):
    def sign_in(at):
        headers = {"origin": at.url, "baton-key": "none"}
        return httpx2.post(f"{at.url}/dashboard/sign-in", content=code, headers=headers).status_code

    code = hub.api.sign_in_link().code
    backup = back_up(hub, tmp_path / "backup")
    assert sign_in(hub) == 200
    with restore(hub, backup) as restored:
        assert sign_in(restored) == 401
        assert restored.sql("SELECT * FROM sign_ins") == []
