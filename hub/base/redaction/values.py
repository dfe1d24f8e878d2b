"""Judges a value without its context: random, chosen by a person, or only a placeholder."""

from hub.base.redaction.lazy_regex import compiled

# Every repeat is possessive or short, so no value can make these patterns backtrack for long.
_WORD = r"""(?:
      [A-Z]?+ (?:[a-z]|[^\x00-\x7f]){2,}+ | [A-Z]{3,}s?(?![a-z])
    | I[dDnsf] | O[fnr] | To | By | D[bB] | My | No
)"""
_LETTERS = rf"(?: [A-Z]?{_WORD}{{1,8}}+ | [A-Za-z]{{1,2}}+ )"
_PART = rf"{_LETTERS}?+ (?: V?\d{{1,8}}+ (?:{_LETTERS}\d?+)?+ )?+"
_WORDS = rf"{_PART} (?: [\ -/:-@\[-`{{-~]++ {_PART} )*+"
_UNPRONOUNCEABLE = r"[b-df-hj-np-tv-xz]{6} | [B-DF-HJ-NP-TV-XZ]{6} | [a-z]{25} | q[a-km-tv-z][a-z]"

_SYMBOL = r"[!\#$%&*+?@^~(\[{<>}\])]"
_LONG_WORD = r"[A-Za-z][a-z]{4}|[A-Z]{5}|[^\x00-\x7f]{3}"
_CHOSEN = r"(?=[^A-Za-z]*+[A-Za-z]) (?![a-z]++[_.]) [^\d!@$]++ [\d!@$] | \d++[A-Za-z]{4}"
_KEY_CHARACTERS = r"[\w+/=.~:|%-]++"

_PLACEHOLDER = r"""
      \$(?:[A-Z_][A-Z_0-9]*+|[a-z_]++(?:[A-Z][a-z]++)*+|\d) (?:(?:[-/:.]|->)\$?[A-Za-z_.]++)*+
    | [\w/:.-]*+ [$\#]\{.*\} [\w/:.-]*+ | %?\{[{\w.:-]*\}++ | \$\(.*\) | %\w++% | %\(\w++\)s
    | <[\w\ ./:|-]*+>.* | \[[\w\ ./-]*+\] | \(\w++\) | -----BEGIN.* | (?i:pass(?:word)?|secret)
    # A time, and one of Baton's ids.
    | \d{4}-\d\d-\d\d[\dTZ:.+-]*+ | [a-z]-[0-9a-z]{10,12}
    | [-*xX.\#_0•]++ | .{0,24}(?:\.\.\.|…|\*{4}|[xX]{5}).*
"""
_PATH = r"(?:~|\.{0,2}|[A-Z]:)[/\\][\w./\\-]*+ | [\w.-]++/[\w./:-]++"
_DESCRIPTION = r"""
      (?:pass|pwd|secret|token|(?<![a-z])(?:api)?key) (?![a-z]*+[-!@]?\d)
    | your | example | dummy | (?<![a-z])(?:change|here)
    | \bv\d\b | ^m(?:in|ax)\b
    | ^(?:true|false|none|null|undefined|string|required|optional|hidden|redacted|(?:en|dis)abled)$
    | ^(?:argon2|[bs]crypt|pbkdf|sha-?\d|md5|aes|base\d\d|utf-?\d|oauth|x509|[ehr]s\d{3}|v?\d+\.\d)
"""
_MESSAGE = r"""
      ^[A-Z][^A-Z]*+$ | [.?:]$ | [^\x00-\x7f]
    | \b(?:not|must|can't|cannot|should|required|invalid|incorrect|missing|too)\b
"""
# The start of a long value is enough to judge it by.
_JUDGED_LENGTH = 120


def is_placeholder(value: str) -> bool:
    """Whether it is plainly no secret: `$TOKEN`, `<password>`, `****` or a date."""
    return bool(compiled(_PLACEHOLDER).fullmatch(value.rstrip(",;.")[:_JUDGED_LENGTH] or value))


def is_generated(value: str) -> bool:
    """Whether it cannot be read as words, as `shop-db-v2`, `RS256` and `refreshToken` can."""
    start = value[:_JUDGED_LENGTH]
    if not compiled(_WORDS).fullmatch(start) or compiled(_UNPRONOUNCEABLE).search(start):
        return True
    is_scrambled = compiled(_SYMBOL).search(start) and not compiled(_LONG_WORD).search(start)
    return bool(is_scrambled and compiled("[A-Za-z]").search(start))


def is_key(value: str, shortest: int = 16) -> bool:
    """Whether it is long, generated, and in an alphabet such as hex or base64."""
    return (
        len(value) >= shortest
        and bool(compiled(_KEY_CHARACTERS).fullmatch(value))
        and is_generated(value)
    )


def is_chosen(value: str) -> bool:
    """Whether it mixes letters with digits or symbols as people do in passwords, not in code."""
    return bool(compiled(_CHOSEN).match(value))


def is_description(value: str) -> bool:
    """Whether words speak of a secret, as `your-password`, `argon2id` and `./db.txt` do."""
    start = value[:_JUDGED_LENGTH]
    return bool(compiled(_DESCRIPTION).search(start.lower()) or compiled(_PATH).fullmatch(start))


def is_message(value: str) -> bool:
    """Whether words read as a form's label or error, as `Too short` and `must be set` do."""
    return bool(compiled(_MESSAGE).search(value[:_JUDGED_LENGTH]))


def is_password(value: str) -> bool:
    """Whether a value in a password's place, such as after `mysql -p`, is a real one."""
    return not is_placeholder(value) and (is_generated(value) or not is_description(value))
