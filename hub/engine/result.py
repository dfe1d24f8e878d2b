"""What an operation returns: data for programs, text for models, and tables for people."""

from collections.abc import Sequence

from msgspec import Struct

from hub.base.quoting import quote


class Notice(Struct, kw_only=True):
    """Something that happened since the session's last call."""

    kind: str
    at: str
    agent: str = ""
    handle: str = ""
    about: str
    """The hub's own account of it."""
    text: str = ""
    """The other agent's words."""
    advice: str = ""

    def line(self) -> str:
        told = f"{self.about}: {quote(self.text)}" if self.text else f"{self.about}."
        return f"{told} {self.advice}".rstrip()


class Grid(Struct):
    """A table in the terminal. With no rows, `empty` is printed in its place."""

    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    title: str = ""
    empty: str = ""


class Result(Struct, kw_only=True):
    notices: list[Notice] = []

    def for_model(self) -> str:
        """For a model: what happened, then what to do next."""
        return "Done."

    def for_terminal(self) -> Sequence[str | Grid]:
        """For a person at a terminal."""
        return [self.for_model()]

    def refused(self) -> bool:
        """Whether the answer is no, and the command exits 1."""
        return False

    def for_model_with_news(self) -> str:
        if not self.notices:
            return self.for_model()
        return "\n".join([self.for_model(), "", "News:", *(f"- {n.line()}" for n in self.notices)])
