"""How a name and its value are written, in settings, code and prose. Matches lower case only.

The last group that matches, `quoted` or `bare`, is the value.
"""

CLUES = ("pass", "pw", "secret", "token", "key", "credential", "auth", "sig", "salt", "psk", "sess")
"""One of these is in every match."""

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
