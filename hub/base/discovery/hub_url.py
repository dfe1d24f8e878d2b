"""Reading a hub's URL. A hook cannot afford `urllib`, which imports `re`."""

from hub.errors import Invalid

_USUAL_PORTS = {"http": 80, "https": 443}


def split_url(url: str) -> tuple[str, str, int, str]:
    """The scheme, host, port and path. An IPv6 host keeps its brackets."""
    url = url.strip().partition("#")[0].partition("?")[0]
    scheme, _, rest = url.partition("://")
    authority, slash, path = rest.partition("/")
    scheme, authority = scheme.lower(), authority.lower()
    if authority.startswith("["):
        address, bracket, after = authority.partition("]")
        host, port = address + bracket, after.removeprefix(":")
        is_host = bool(bracket) and ":" in address and after[:1] in ("", ":")
    else:
        host, _, port = authority.partition(":")
        is_host = bool(host) and "[" not in host and "]" not in host
    is_port = not port or (
        port.isascii() and port.isdigit() and len(port) <= 5 and int(port) < 2**16
    )
    is_plain = url.isprintable() and " " not in url and "@" not in authority
    if not (scheme in _USUAL_PORTS and is_host and is_port and is_plain):
        raise Invalid("A hub's address looks like https://baton.example.com, with no user name.")
    return scheme, host, int(port or _USUAL_PORTS[scheme]), slash + path


def clean_url(url: str) -> str:
    """A hub's address in one spelling, so that a stored token can be tied to it."""
    scheme, host, port, path = split_url(url)
    authority = host if port == _USUAL_PORTS[scheme] else f"{host}:{port}"
    return f"{scheme}://{authority}{path.rstrip('/').removesuffix('/mcp')}"


def is_same_hub(url: str, local_url: str) -> bool:
    """Whether a clean `url` names the local hub, which calls localhost 127.0.0.1."""
    return url.replace("//localhost:", "//127.0.0.1:") == local_url
