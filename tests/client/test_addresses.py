"""The home, and the spellings of a hub's URL."""

import sys
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub.base.discovery.hub_url import clean_url, split_url
from hub.base.settings import Settings
from hub.errors import Invalid


@pytest.mark.skipif(sys.platform != "linux", reason="The usual folder is Linux's")
@pytest.mark.parametrize(
    ("data_home", "folder"),
    [("", ".local/share"), ("relative", ".local/share"), ("{tmp}/data", "data")],
)
def test_the_home_is_in_the_users_data_folder(tmp_path, monkeypatch, data_home, folder):
    monkeypatch.delenv("BATON_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", data_home.format(tmp=tmp_path))
    assert Settings().home == tmp_path / folder / "baton"


@given(
    st.sampled_from(["http", "HTTPS"]),
    st.sampled_from(["Hub.Test", "127.0.0.1", "[::1]", "[FE80::a]"]),
    st.sampled_from(["", ":", ":80", ":443", ":0080", ":65535"]),
    st.sampled_from(["", "/", "/Baton/mcp/", "/a:b@c"]),
    st.sampled_from(["", "?a=/b", "#c?d"]),
)
def test_a_url_is_read_as_urllib_reads_it(scheme, host, port, path, tail):
    url = f"{scheme}://{host}{port}{path}{tail}"
    expected = urlsplit(url)
    scheme, host, port, path = split_url(f" {url}\n")
    assert (scheme, host.strip("[]"), path) == (expected.scheme, expected.hostname, expected.path)
    assert port == (expected.port or {"http": 80, "https": 443}[scheme])
    assert split_url(clean_url(url))[:3] == (scheme, host, port)


def test_spellings_of_one_hub_are_one():
    spellings = ["HTTPS://Hub.test:443/", "https://hub.test/mcp/", "https://hub.test:?x"]
    assert set(map(clean_url, spellings)) == {"https://hub.test"}


@pytest.mark.parametrize(
    "url",
    [
        *("", "hub.test", "ftp://hub.test", "http://", "http://:80", "http://ana@hub.test"),
        *("http://hub.test:x", "http://hub.test:65536", "http://hub.test:²", "http://a:1:2"),
        *("http://[::1", "http://[::1]80", "http://[]", "http://a b", "http://hub.test/\r\nA: b"),
    ],
)
def test_what_is_no_hubs_address_is_refused(url):
    with pytest.raises(Invalid, match="looks like"):
        clean_url(url)
