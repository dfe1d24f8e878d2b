"""The arguments of an operation are the fields of a request class."""

from typing import Annotated, Any

from msgspec import Meta, Struct

MAX_REQUEST_BYTES = 1024 * 1024
MAX_TEXT_BYTES = 64 * 1024
MAX_ITEMS = 1000


def doc(
    description: str,
    *,
    hint: bool = False,
    hidden: bool = False,
    paths: bool = False,
    verbatim: bool = False,
    **limits: Any,
) -> Meta:
    """Describe an argument.

    Tool lists cost tokens in every chat, so models see the description only of a `hint`, and
    nothing of a `hidden` argument. The CLI resolves `paths` from the current folder. A `verbatim`
    argument is not anyone's words, and is neither redacted nor held to the limit for a text.
    """
    flags = {"hint": hint, "hidden": hidden, "paths": paths, "verbatim": verbatim}
    return Meta(description=description, extra=flags, **limits)


SessionId = Annotated[str, doc("The session that `boot` returned", verbatim=True, max_length=200)]
ProjectName = Annotated[str, doc("The project's name; letter case is ignored", max_length=200)]


class Request(Struct, kw_only=True):
    """A request about the hub as a whole."""

    def repeatable(self) -> bool:
        """Whether sending it again within a minute returns the first result."""
        return False


class InSession(Request, kw_only=True):
    """A request that a session makes."""

    session: SessionId


class InProject(Request, kw_only=True):
    """A request that names a session or, without one, a project."""

    session: SessionId = ""
    project: ProjectName = ""


class ForProject(Request, kw_only=True):
    """A request that names its project."""

    project: ProjectName
