"""A file is replaced in one step, with or without Linux's nameless drafts."""

import os
import stat
import sys

import pytest

from hub.base.files import whole_file, write_whole

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")


@pytest.fixture(autouse=True, params=["this system", "no nameless files"])
def _system(request, monkeypatch):
    if request.param == "no nameless files":
        monkeypatch.setattr(os, "O_TMPFILE", 0, raising=False)
    umask = os.umask(0o027)
    yield
    os.umask(umask)


def test_the_mode_is_private_or_the_one_given_or_the_umasks(tmp_path):
    path = tmp_path / "file"
    for arguments, mode in [((), 0o600), ((0o755,), 0o755), ((None,), 0o640), ((), 0o600)]:
        write_whole(path, b"text", *arguments)
        assert stat.S_IMODE(path.stat().st_mode) == mode


def test_a_failure_leaves_the_old_content_and_no_draft(tmp_path):
    path, folder = tmp_path / "file", tmp_path / "folder"
    write_whole(path, b"old")
    folder.mkdir()
    with pytest.raises(KeyError), whole_file(path) as file:
        file.write(b"half")
        raise KeyError
    with pytest.raises(IsADirectoryError):
        write_whole(folder, b"text")
    assert (sorted(tmp_path.iterdir()), path.read_bytes()) == ([path, folder], b"old")


def test_a_link_is_replaced_and_what_it_names_is_untouched(tmp_path):
    link, other = tmp_path / "link", tmp_path / "other"
    other.write_bytes(b"mine")
    link.symlink_to(other)
    write_whole(link, b"new")
    assert (link.read_bytes(), other.read_bytes()) == (b"new", b"mine")
