"""What a search returns, for programs, models and people."""

from collections.abc import Sequence

from msgspec import Struct

from hub.base.quoting import name, names, plural, quote
from hub.brain.memory import DISPUTED
from hub.engine.result import Grid, Result
from hub.ledger.entry import author_of


class Triple(Struct):
    subject: str
    predicate: str
    object: str
    confidence: float | None = None


class NearDuplicate(Struct):
    id: str
    text: str
    likeness: float
    """The share of their words that the two have in common."""


class Recollection(Struct, kw_only=True):
    """A memory, handoff or todo."""

    id: str
    key: str
    title: str
    text: str
    kind: str
    agent: str
    at: str
    revision: int
    score: float
    """From 0 to 1. Without a query, 1."""
    excerpt: bool
    """Whether `text` is only a part."""
    scope: str
    user: str
    session: str
    """Its author's handle, or the name of an imported session."""
    topics: list[str]
    files: list[str]
    branch: str
    importance: int | None
    expires_at: str | None
    fact: Triple | None
    state: str
    """A todo's state. A memory is current, disputed, expired, forgotten or erased; its other
    texts are replaced or rival."""
    origin: str

    @property
    def author(self) -> str:
        return name(author_of(self.session, self.agent) or "unknown")

    def heading(self) -> str:
        """The id, followed by the kind, author, date and anything unusual."""
        about = [self.kind, self.author, self.at[:10]]
        if self.key:
            about.append(f"key {name(self.key)}")
        if self.key or self.revision > 1:
            about.append(f"revision {self.revision}")
        if self.origin:
            about.append(f"from {name(self.origin)}")
        about += [word for word in (self.scope, self.state) if word not in ("project", "current")]
        return f"{name(self.id)} ({', '.join(filter(None, about))})"

    def quoted(self) -> str:
        return f"{quote(self.title, 200)} {quote(self.text)}" if self.title else quote(self.text)

    def one_line(self) -> str:
        """The title and text for a table's cell."""
        text = " ".join((f"{self.title}: {self.text}" if self.title else self.text).split())
        return DISPUTED + text if self.state == "disputed" else text

    def details(self) -> list[str]:
        fact = self.fact
        stated = " ".join(map(quote, (fact.subject, fact.predicate, fact.object))) if fact else ""
        listed = {
            "Fact": stated,
            "Confidence": "" if fact is None or fact.confidence is None else str(fact.confidence),
            "Topics": names(self.topics, 50),
            "Files": names(self.files, 50),
            "Branch": self.branch and name(self.branch),
            "Expires": self.expires_at,
        }
        return [f"{label}: {value}" for label, value in listed.items() if value]


class Recalled(Result, kw_only=True):
    results: list[Recollection]
    mode: str
    """How they were found: `hybrid` (words and meaning), `words`, `timeline` or `id`."""
    history: list[Recollection] = []
    """By id: the memory's earlier and conflicting texts, newest first."""
    more: bool = False
    """Whether a larger `offset` finds more."""
    since: str | None = None
    until: str | None = None

    @property
    def _bounds(self) -> str:
        bounds = {"since": self.since, "until": self.until}
        return "".join(f" {word} {at}" for word, at in bounds.items() if at)

    def for_model(self) -> str:
        if self.mode == "id":
            return "\n".join(self._in_full(self.results[0].quoted()))
        if not self.results:
            return f"Nothing found{self._bounds}. If you work it out, remember it."
        order = "newest first" if self.mode == "timeline" else "best first, scored 0 to 1"
        lines = [f"{plural(len(self.results), 'result')}{self._bounds}, {order}:"]
        for hit in self.results:
            score = "" if self.mode == "timeline" else f"{hit.score:.2f} "
            lines.append(f"- {score}{hit.heading()} {hit.quoted()}")
        if any(hit.excerpt or hit.state == "disputed" for hit in self.results):
            lines.append("Call recall with an id for its whole text and history.")
        return "\n".join(lines)

    def _in_full(self, text: str) -> list[str]:
        [found] = self.results
        lines = [found.heading(), text, *found.details()]
        if self.history:
            lines.append("History:")
        lines += [f"- {earlier.heading()} {earlier.quoted()}" for earlier in self.history]
        if self.more:
            lines.append("There is more history: raise `limit` or `offset`.")
        if found.state == "disputed":
            target = f"key={name(found.key)}" if found.key else f"id={name(found.id)}"
            lines.append(
                f"To settle it, remember the right text with {target} base={found.revision}."
            )
        return lines

    def for_terminal(self) -> Sequence[str | Grid]:
        if self.mode == "id":
            [found] = self.results
            text = f"{found.title}\n{found.text}".strip()
            return self._in_full("\n".join(f"    {line}" for line in text.split("\n")))
        columns = ["Id", "Kind", "By", "UTC", "Text"]
        rows = [
            [hit.id, hit.kind, hit.author, hit.at[:16].replace("T", " "), hit.one_line()]
            for hit in self.results
        ]
        if self.mode != "timeline":
            columns.insert(0, "Score")
            for row, hit in zip(rows, self.results, strict=True):
                row.insert(0, f"{hit.score:.2f}")
        title = f"Written{self._bounds}" if self._bounds else ""
        return [Grid(columns, rows, title, f"Nothing found{self._bounds}.")]
