"""Finds credentials by the label before them, as in `DB_PASSWORD=...` or `the token is ...`.

After a vague label such as `key`, only a value that looks random counts.

The patterns match lower case only. The last group that matches, `quoted` or `bare`, is the value.
"""

import re
from collections.abc import Callable, Iterator

from hub.base.redaction.lazy_regex import compiled
from hub.base.redaction.values import (
    is_chosen,
    is_description,
    is_generated,
    is_key,
    is_message,
    is_placeholder,
)

CLUES = ("pass", "pw", "secret", "token", "key", "credential", "auth", "sig", "salt", "psk", "sess")
"""Every match contains one of these, so a text without any is skipped."""

# Each alternative starts with a plain letter, which lets the search skip to the next one.
_WORD = r"""(?P<word>
      pass(?:w(?:or)?d|phrase|code|(?<!bypass)(?<!compass)(?!e[sd]|i)) | pwd?+ | psk
    | secret | token(?!iz) | credential | key(?!board|word|cloak)
    | auth(?:orization)?+(?![a-z]) | sig(?:nature)?+(?![a-z]) | salt | sess(?:ion_?)?id
)"""
# In a name such as `auth_password`, the last word decides.
_NO_OTHER_WORD = r"(?!pass|pw|secret|token|key)"
_QUOTES = r"""[\\"'`*\]]{0,4}+"""
_VALUE = r"""
    # Not a call, a subscript, a URL, an object or a blank. Those may hold labels of their own.
    (?! [a-z_$][\w.:>-]{0,60}+ [(\[] (?:[\\"')\]\s]|$|[a-z_.$&:]++[\s,)\](])
      | [\\"'`]{0,4}+ (?: [a-z+]{2,12}+:// | [{\[][\\"'{\s] | \$[({][a-z_]*+\s )
      | <[a-z]++\  | \[[a-z]++\](?!\S) )
    (?= (?P<quote>\\{0,3}+["'`])
        (?P<quoted> (?:[^\\"'`\n]++|(?!(?P=quote))\\?+.){1,200}+ ) (?P=quote) (?![\w!@\#$%^*+~-])
      | (?:\\{0,3}+["'`])?+ (?P<bare>
            (?=[!-~\xa1-\u052f]{6})
            # It ends at a space, at a closing quote, or at the next pair of a query or DSN.
            (?: [!\#-%(-:=-\[\]-_a-~\xa1-\u052f]++
              | \\{0,3}+["'`](?![\s,;.)\]}>]|$) | \\++(?!["']) | <(?!/[\w:.-]{1,40}+>)
              | [&;](?![a-z_\ ]{2,30}+=[^=\s])
            )++ )
    )
"""

ASSIGNMENT = rf"""
    {_WORD} (?P<rest> (?:{_NO_OTHER_WORD}[\w.-]){{0,24}}+ ) {_QUOTES} (?:
        # A `name` and its `value`, as in Kubernetes.
        ,?\s{{1,40}}+ {_QUOTES} value {_QUOTES} \ ?[:=]
        # A type between the name and the value.
      | :?\ [&a-z][\w\[\]|\ ]{{1,20}}+(?<=\ )=(?=\ ["'])
      | [\ \t]{{0,40}}+
        (?P<sign> := | =>(?=[\ "']) | \?= | =(?!=[\s=]) | :(?!:|/)(?:\*\*)?+ | \uff1a )
        # An XML element.
      | >(?=[^\s<>]{{1,200}}+</)
    )
    # YAML may put the value on the next line.
    [\ \t]{{0,40}}+ (?:[|>]-?\r?\n\ ++)?+ {_VALUE}
"""

MENTION = rf"""
    {_WORD} (?P<rest> s?+ (?:[_-](?:{_NO_OTHER_WORD}[\w-]){{1,20}}+)?+ ) {_QUOTES} (?P<link>
        (?:\ {_NO_OTHER_WORD}[\w()'-]{{1,20}}+){{0,4}}? (?:\ is:?|\ was|\ to|:)\ (?:now\ )?
        # A function's last argument, a table's cell, and a command's argument.
      | ,\ ?(?=["'][^\s"']{{1,200}}+["']\ ?\)) | \ ++[|-]\ ++ | [\ \t]++
    )
    # A plain word is only the rest of the sentence.
    (?=\S{{8}}) (?! [a-z]{{0,15}}+[.,:;)]*+(?:\s|$) | [a-z_.-]*+=[^=\s] | -- ) {_VALUE}
"""

_PASSWORD_WORDS = ("password", "passwd", "passphrase", "passcode", "pass", "pwd", "pw")
_VAGUE_WORDS = ("key", "auth", "authorization", "sig", "signature", "salt")
_SECRET_KEYS = ("api", "access", "secret", "private", "master", "encryption", "signing", "app")
_HARMLESS_KEYS = (
    *("public", "pub", "cache", "primary", "foreign", "partition", "sort", "idempotency"),
    *("object", "host", "gpg", "pgp", "ssh", "issue", "row", "routing", "lock"),
)
# In `render_pass` and `first_pass`, a pass is a stage of some work.
_HARMLESS_PASSES = (
    *("first", "second", "third", "last", "final", "next", "one", "two", "single", "multi"),
    *("forward", "backward", "render", "compiler", "lint", "review", "cleanup"),
)
# Names such as `token_url` and `password_hash` hold something about a secret.
_ABOUT_A_SECRET = r"""
    .*(?:ids?|name|file|path|dir|ur[il]|endpoint|ref|arn|type|hash|digest|fingerprint|sha\d*|commit
        |version|length|ttl|time|timeout|regex|pattern|format|policy|prefix|field|label|header)
"""
# A number after a name such as `token_count` or `token_expires_at` measures something.
_QUANTITY = r"""
    (?:.*[_.-]|s)? (?:count|total|sum|limit|budget|quota|usage|used|remaining|size|bytes|max|min
        |offset|expir[a-z]*+|at|in|ms|seconds|timestamp)s?
"""
# These endings still name the secret itself, as in `SECRET_KEY_BASE`.
_SAME_SECRET = r"(?:[_.-]?(?:base|value|prod(?:uction)?|staging|dev|test|old|new|\d++))*+"
_PATH = r"[^\s/=:<>]*+ / [^\s?&:]*+"
_ABSOLUTE_PATH = r"~?/ | [A-Za-z]:[/\\]"
_COMMIT = r"[0-9a-f]{40}|[0-9a-f]{7,12}"
_MICROSECONDS = r"(?:1[7-9]|2\d)\d{14}"
_CLOSERS = ".,;:)]}>*\\"

_Judge = Callable[[re.Match[str], str, str], bool]


def labelled_secrets(text: str, lowered: str) -> Iterator[tuple[int, int]]:
    """The start and end of each credential. `lowered` is `text` in lower case."""
    if not any(clue in lowered for clue in CLUES):
        return
    if compiled(_PATH).fullmatch(lowered):
        # In a path, mask one segment at most. Otherwise a lease on it would miss its file.
        lowered = lowered.replace("/", "\n")
    yield from _secrets(ASSIGNMENT, _is_assigned_secret, text, lowered)
    yield from _secrets(MENTION, _is_mentioned_secret, text, lowered)


def _secrets(pattern: str, is_secret: _Judge, text: str, lowered: str) -> Iterator[tuple[int, int]]:
    search = compiled(pattern).search
    position = searched_twice = 0
    while match := search(lowered, position):
        start, position = match.span(match.lastindex or 0)
        value = text[start:position]
        if match.lastgroup == "bare" and value[-1] in _CLOSERS:
            value = _without_closers(value)
        if is_secret(match, text, value) and not (
            is_placeholder(value)
            or _is_quantity(match, value)
            or _is_fencing_token(match, text, value)
        ):
            yield start, start + len(value)
        elif start >= searched_twice:
            # A harmless value may hold another label. Looking only once keeps the time linear.
            position, searched_twice = start, position


def _without_closers(value: str) -> str:
    """Punctuation after a value belongs to the sentence, unless the value has symbols itself."""
    inner = value.rstrip(_CLOSERS)
    if not compiled(r"[!\#$%&(*<?@\[^{]").search(inner):
        return inner
    return inner if is_placeholder(inner) else value


def _is_assigned_secret(match: re.Match[str], text: str, value: str) -> bool:
    word, rest, sign = match.group("word", "rest", "sign")
    is_vague = word in _VAGUE_WORDS
    if word == "key":
        kind = _word_before(match)
        if kind.endswith(_HARMLESS_KEYS):
            return False
        is_vague = not kind.endswith(_SECRET_KEYS)
    elif word == "pass" and sign == ":" and _stands_alone(match):
        # In capitals it is a test runner's verdict.
        is_vague = text.startswith("PASS", match.start())
    if rest and not compiled(_SAME_SECRET).fullmatch(rest):
        return is_key(value, 12) and not compiled(_ABOUT_A_SECRET).fullmatch(rest)
    if is_vague:
        return is_key(value, 12) and not (word == "auth" and compiled(_COMMIT).fullmatch(value))
    is_password = word in _PASSWORD_WORDS
    if len(value) < (4 if is_password else 8):
        return False
    if " " not in value and is_generated(value):
        return True

    # What is left reads as words, so only the syntax can show that it is a secret.
    is_setting = text[match.start() : match.end("word")].isupper()
    is_literal = match.lastgroup == "quoted" and match["quote"] != "`"
    if " " in value:
        is_secret = is_literal and is_password and (is_setting or _is_passphrase(match, value))
    elif is_setting and sign == "=" and text[match.end() - 1] == "=":
        is_secret = is_password or not value.isdigit()
    elif is_password and word != "pass" and (is_literal or (is_setting and "." not in value)):
        is_secret = True
    else:
        is_secret = (is_password or is_literal or is_setting) and is_chosen(value)
    return is_secret and not is_description(value)


def _is_passphrase(match: re.Match[str], value: str) -> bool:
    """Whether several quoted words after a password's label are the password."""
    word = match["word"]
    if word == "pass" and (_stands_alone(match) or _is_stage(match)):
        return False
    # `pwd` also names the working folder, whose path may have spaces.
    if word == "pwd" and compiled(_ABSOLUTE_PATH).match(value):
        return False
    # Tables of form errors and translations also map `password` to some words.
    is_table_entry = match["sign"] in (":", "=>") and word != "passphrase"
    return not (is_table_entry and is_message(value))


def _is_stage(match: re.Match[str]) -> bool:
    return compiled(r"[^a-z]").split(_word_before(match))[-1] in _HARMLESS_PASSES


def _is_mentioned_secret(match: re.Match[str], text: str, value: str) -> bool:
    word, rest, link = match.group("word", "rest", "link")
    # `pass` is a verb, but not in `--pass` or `requirepass`.
    is_verb = word == "pass" and _stands_alone(match)
    if word in _PASSWORD_WORDS and not (rest or is_verb):
        if len(value) < 8 or compiled(r"\ | \]\( | ^[(\[&]").search(value):
            return False
        is_secret = is_generated(value) or (is_chosen(value) and not is_description(value))
    else:
        is_secret = (
            is_key(value)
            and not compiled(_ABOUT_A_SECRET).fullmatch(rest)
            and not (word == "key" and _word_before(match).endswith(_HARMLESS_KEYS))
        )
    # As in "the token fix is 3f2a9c1e".
    is_distant = link.count(" ") > 2 or word in _VAGUE_WORDS
    return is_secret and not (is_distant and compiled(_COMMIT).fullmatch(value))


def _is_quantity(match: re.Match[str], value: str) -> bool:
    word, rest = match.group("word", "rest")
    return value.isdecimal() and (
        word + rest == "tokens" or bool(compiled(_QUANTITY).fullmatch(rest))
    )


def _is_fencing_token(match: re.Match[str], text: str, value: str) -> bool:
    """A lease's token is no secret, though after a restore it is as long as a key."""
    label = compiled(r"(?:(?<![\w-])|(?<=fencing_))[Tt]oken").match(text, match.start())
    return bool(label and compiled(_MICROSECONDS).fullmatch(value))


def _stands_alone(match: re.Match[str]) -> bool:
    return match.start() == 0 or match.string[match.start() - 1].isspace()


def _word_before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 12) : match.start()].rstrip("_-. ")
