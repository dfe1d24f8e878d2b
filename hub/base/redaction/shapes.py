"""Finds credentials by their form, or by their place in a URL, header or command."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hub.base.redaction.lazy_regex import compiled
from hub.base.redaction.values import is_key, is_password, is_placeholder

_TOKENS = r"""
    (?<![A-Za-z0-9]) (
      baton_[0-9a-z]{40,}
    | gh[pousr]_[A-Za-z0-9]{20,}
    | github_pat_\w{20,}
    | gl(?:pat|dt|rt|ptt|cbt|oas|sa)[-_][\w-]{20,}(?:\.\w\w\.\w{9,})?
    | sk-(?:ant-|proj-|svcacct-|admin-|or-)(?=[A-Za-z_-]{0,60}+\d)[\w-]{20,}
    | sk-(?:ant-|proj-)?(?![a-z]++(?![0-9A-Z]))[A-Za-z0-9]{20,}[\w-]*
    | [sr]k_(?:live|test)_[A-Za-z0-9]{16,}
    | whsec_[A-Za-z0-9+/=]{24,}
    | x(?:ox[abeprs]|app)-[A-Za-z0-9-]{10,}
    | A[KS]IA[0-9A-Z]{16}\b
    | AIza[\w-]{30,}
    | ya29\.[\w.-]{19,}[\w-]
    | GOCSPX-[\w-]{20,}
    | npm_[A-Za-z0-9]{30,} | hf_[A-Za-z0-9]{30,} | gsk_[A-Za-z0-9]{30,} | xai-[A-Za-z0-9]{30,}
    | lin_api_[A-Za-z0-9]{30,} | ntn_[A-Za-z0-9]{30,} | pplx-[A-Za-z0-9]{30,}
    | pypi-AgE[\w-]{30,} | ATATT3[\w=-]{30,}
    | do[opr]_v1_[0-9a-f]{32,} | s(?:hpat|hpss|bp)_[0-9a-f]{32,} | dapi[0-9a-f]{32,}
    | dckr_pat_[\w-]{24,} | hv[sb]\.[\w-]{24,}
    | SG\.[\w-]{16,64}+\.[\w-]{16,}
    | AGE-SECRET-KEY-1[0-9A-Z]{50,}
    | eyJ(?<![_-]eyJ)[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]*
    )
"""
_KEY_LINE = r"[A-Z\ ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----"
# A key that was cut short has no END line, so its headers and base64 lines count too.
_PRIVATE_KEY = rf"""(
    -----BEGIN\ {_KEY_LINE} (?:
        (?:[^-]++|-(?!----))*+ -----END\ {_KEY_LINE}
      | (?: (?:\s|\\[rn])++ (?:[A-Za-z0-9+/=]{{20,}}+ | (?:Proc-Type|DEK-Info):\ [\w,-]++) )++
    )
)"""
# Passwords are often pasted into URLs unescaped, so one runs to the last `@` before the host.
# A later `@` belongs to the URL only in a query, or in the path after the name of a web server,
# git server or image registry, where it marks a version or a scope.
_WEB_HOST = r"(?: localhost | [\w-]++(?:\.[\w-]++)++ | [\w-]++(?=:\d) ) (?::\d++)?+ /"
_URL_PASSWORD = rf"""
    :// (?P<web>
        (?<=http://) | (?<=https://) | (?<=ssh://) | (?<=git://) | (?<=docker://) | (?<=oci://)
    )?
    [^\s/:"'\[]{{0,200}}+: (?!\d{{1,5}}[/?,"')\]>]|\$\{{?\w++\}}?/)
    (
        (?:[^\s@:]|:(?!//)){{0,500}}+
        (?: @ (?(web)(?!{_WEB_HOST})) (?![^\s@/]*+/[^\s@?]*+\?\w++=)
            (?:[^\s@:,"']|:(?!//)){{0,100}}+ )*
    ) @[\w\[$<{{]
"""
_BEARER = r"(?:earer|EARER)\ ++([\w+/=~.|-]{15,}[\w+/=-])"
_BASIC = r"""(?i:ion [\\"'\]]*+ \ *+ [:=,] [\\"'\ ]*+ basic)\ ([\w+/=]{8,})"""
_SQL_USER = r"(?i:identified\ (?:with\ \w++\ )?by)\ '([^'\n]{1,200}+)'"
# A number after `-p` is a port.
_ARGUMENT = r"""
    (?![\d:]++(?!\S)) (?: '([^'\n]{1,200}+)' | "([^"\n]{1,200}+)" | ((?!['"])\S*[^\s'"`]) )
"""


def _option(program: str, flag: str) -> str:
    """A pattern for the argument of `flag` in a command line of `program`."""
    gap = r"(?:\ |\\\r?\n)++"
    # Stopping where the program is named again reads each word only once.
    other = rf"{gap} (?!{flag}|[|&;]) (?:(?!{program})\S){{1,200}}+"
    return rf"{program} (?=(?:\ \S{{1,100}}+)?{gap}-) (?:{other}){{0,30}}+ {gap} {flag} {_ARGUMENT}"


class _Shape(NamedTuple):
    clue: str
    """Lower-case text that every match contains. The costly pattern runs only if it is there."""
    pattern: str
    """The last group that matches is the credential."""
    is_real: Callable[[str], bool] = bool
    """Tells a credential from a placeholder."""


_SHAPES = (
    _Shape("", _TOKENS),
    _Shape("private key", _PRIVATE_KEY),
    _Shape("://", _URL_PASSWORD, lambda value: bool(value) and not is_placeholder(value)),
    _Shape("://", r"://([\w=-]{20,}+)@", is_key),
    _Shape("@tcp(", r":([^\s:]{1,100})@tcp\(", is_password),
    _Shape("hooks.slack", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,})"),
    _Shape("/api/webhooks/", r"/api/webhooks/\d++/([\w-]{30,})"),
    _Shape("bearer ", _BEARER, is_key),
    _Shape("authorization", _BASIC),
    _Shape("identified ", _SQL_USER, is_password),
    _Shape("curl", _option("curl", r"""(?:-u\ ?|--user[\ =])["']?[\w.@-]++:"""), is_password),
    _Shape(" -p", _option(r"m(?:ysql|ariadb)[a-z-]{0,8}+", "-p"), is_password),
    _Shape(" -p", _option(r"(?:sshpass|mongo(?:sh|dump|restore))", r"-p\ ?"), is_password),
    _Shape(" login ", _option(r"(?:docker|podman|registry|az|oc)\ login", r"-p\ "), is_password),
    _Shape("vault login ", r"vault\ login\ ([\w.+/=-]++)", is_key),
    _Shape("gh secret set", _option(r"gh\ secret\ set", r"(?:--body|-b)[\ =]"), is_password),
    _Shape("redis-cli", _option("redis-cli", r"-a\ "), is_password),
)


def shaped_secrets(text: str, lowered: str) -> Iterator[tuple[int, int]]:
    """The start and end of each credential. `lowered` is `text` in lower case."""
    for clue, pattern, is_real in _SHAPES:
        if clue in lowered:
            for match in compiled(pattern).finditer(text):
                if is_real(match[match.lastindex or 0]):
                    yield match.span(match.lastindex or 0)
