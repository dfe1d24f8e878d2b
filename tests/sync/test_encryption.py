"""Sync files and streams that are encrypted to age recipients."""

import errno
import io
import shutil

import pytest
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from hub.base import encryption
from hub.errors import Invalid, Refused
from tests.support.git import git

SECRET = "the merger is in May"


def make_key(path):
    encryption.create_identity(path)
    return encryption.public_keys(path)[0]


def key_of(machine):
    return make_key(machine.hub.home / "identity.txt")


def leaks(machine):
    return any(b"merger" in content for content in machine.files().values())


def test_a_team_shares_encrypted_files_even_where_git_converts_all_text(team, ana):
    ben = team.join("ben", "--config", "core.autocrlf=true")
    keys = [machine.run("keygen").stdout.strip() for machine in (ana, ben)]
    assert ana.run("keygen").stdout.strip() == keys[0]
    (ana.clone / ".gitattributes").write_text("* text\n")
    ana.agent.remember(text=SECRET)
    ana.sync("--recipient", keys[0], "--recipient", keys[1])
    ana.push()
    ben.agent.remember(text="the merger is off")
    assert ben.share().imported == 1
    ana.share()
    assert ana.texts() == ben.texts() == [SECRET, "the merger is off"]
    assert not leaks(ana)


def test_a_newcomer_reads_the_history_once_a_member_accepts_their_key(ana, ben):
    ana.agent.remember(text=SECRET)
    ana.share(recipients=[key_of(ana)])
    [refusal] = ben.share(recipients=[key := key_of(ben)]).refused
    assert "encrypted to other keys" in refusal
    ana.pull()
    before = ana.files()
    assert key in ana.run("sync", status=1).stderr
    assert ana.files() == before
    assert ana.sync("--yes").exported == 1
    ana.push()
    outcome = ben.share()
    assert (outcome.imported, outcome.exported, outcome.refused) == (1, 0, [])


def test_a_removed_key_opens_nothing_new(ana, ben):
    ana.agent.remember(text="before")
    ana.share(recipients=[key_of(ana), gone := key_of(ben)])
    for path in (ana.folder / "recipients").iterdir():
        if gone in path.read_text():
            path.unlink()
    ana.agent.remember(text=SECRET)
    assert ana.share().exported == 1
    ben.share()
    assert ben.texts() == ["before"]


def test_losing_the_list_of_keys_does_not_turn_encryption_off(team, ana, ben):
    git(ana.clone, "worktree", "add", team.root / "older")
    ana.agent.remember(text=SECRET)
    ana.quick_sync(recipients=[key_of(ana), key_of(ben)])
    shutil.rmtree(ana.folder / "recipients")
    ana.agent.remember(text="more on the merger")
    assert ana.share().exported == 1
    assert not leaks(ana)
    [name] = ana.quick_sync(team.root / "older" / ".baton").written
    assert name.endswith(".age")
    with pytest.raises(Refused, match="lists no recipients"):
        ben.share()
    assert ana.quick_sync(plain=True).exported == 2
    assert leaks(ana)


def test_turning_encryption_on_says_what_is_still_plain(ana):
    ana.agent.remember(text=SECRET)
    ana.share()
    key = key_of(ana)
    assert "not encrypted is still in" in ana.share(recipients=[key]).notes[0]
    assert ana.share(scrub=True).notes == []
    assert not leaks(ana)


def test_a_missing_identity_is_named(ana, ben):
    ana.agent.remember(text=SECRET)
    ana.share(recipients=[key_of(ana)])
    ben.pull()
    assert "--identity or BATON_IDENTITY" in ben.run("sync", status=2).stderr
    assert ben.sync("--identity", ana.hub.home / "identity.txt").imported == 1


def sealed(content, key):
    target = io.BytesIO()
    encryption.encrypt(io.BytesIO(content), target, encryption.parse_recipients([key]))
    return target.getvalue()


def opened(content, path):
    target = io.BytesIO()
    encryption.decrypt(io.BytesIO(content), target, encryption.read_identities([path]), "the.age")
    return target.getvalue()


def test_keys_work_as_editors_save_them(tmp_path):
    age, ssh, private = tmp_path / "age", tmp_path / "ssh", Ed25519PrivateKey.generate()
    ssh.write_bytes(
        private.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.OpenSSH, pem.NoEncryption())
    )
    public = private.public_key().public_bytes(pem.Encoding.OpenSSH, pem.PublicFormat.OpenSSH)
    for path, key in ((age, make_key(age)), (ssh, f"{public.decode()} ana@laptop")):
        path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
        assert opened(sealed(b"x" * 200_000, key), path) == b"x" * 200_000


def test_a_cut_stream_is_refused_by_name(tmp_path):
    whole = sealed(bytes(140_000), make_key(tmp_path / "key"))
    last_chunk = 140_000 % 65_536 + 16
    for length in (0, 30, 500, len(whole) - last_chunk, len(whole) - 1):
        with pytest.raises(Invalid, match=r"the\.age.*cut short"):
            opened(whole[:length], tmp_path / "key")


def test_a_secret_key_given_as_a_recipient_is_not_repeated(tmp_path):
    make_key(tmp_path / "key")
    with pytest.raises(Invalid, match=r"^A secret key is not an age recipient"):
        encryption.parse_recipients(encryption.key_lines((tmp_path / "key").read_text()))


def test_a_full_disk_is_an_error(tmp_path):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    recipients = encryption.parse_recipients([make_key(tmp_path / "key")])
    with pytest.raises(OSError, match="No space"):
        encryption.encrypt(io.BytesIO(b"short"), Full(), recipients)
