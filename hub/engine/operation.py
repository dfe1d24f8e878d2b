"""One definition yields an operation's MCP tool, REST route, CLI command and client method."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Generic, ParamSpec, TypedDict, TypeVar, Unpack, cast

from hub.engine.context import RequestContext
from hub.engine.principal import Role
from hub.engine.request import Request
from hub.engine.result import Result
from hub.engine.transaction import ReadTransaction, WriteTransaction

P = ParamSpec("P")
Q = TypeVar("Q", bound=Request)
R = TypeVar("R", bound=Result)


class Options(TypedDict, total=False):
    role: Role
    """The least role that may call it."""
    tool: bool
    """Offer it to models, with the first paragraph of the request's docstring."""
    positional: tuple[str, ...]
    """The arguments that the CLI takes without an option's name."""
    idempotent: bool
    """Sending it twice has the effect of sending it once."""


class Operation(Generic[P, R]):
    def __init__(
        self,
        request: Callable[P, Request],
        function: Callable[..., Any],
        handler: Callable[[RequestContext, Any], Awaitable[R]],
        read_only: bool,
        options: Options,
    ) -> None:
        self.name = function.__name__
        self.module = function.__module__
        self.function = function
        self.build = request
        self.request = cast(type[Request], request)
        self.result: type[R] = function.__annotations__["return"]
        self.handler = handler
        self.read_only = read_only
        self.role: Role = options.get("role", "read" if read_only else "write")
        self.tool = options.get("tool", False)
        self.positional = options.get("positional", ())
        self.idempotent = options.get("idempotent", read_only)

    @property
    def description(self) -> str:
        return "\n".join(line.strip() for line in (self.request.__doc__ or "").strip().splitlines())

    @property
    def summary(self) -> str:
        return self.description.partition("\n\n")[0].replace("\n", " ")


AnyOperation = Operation[..., Any]


def by_name(operations: Iterable[AnyOperation]) -> dict[str, AnyOperation]:
    named: dict[str, AnyOperation] = {}
    for operation in operations:
        if first := named.get(operation.name):
            raise ValueError(f"{first.module} and {operation.module} both define {first.name}.")
        named[operation.name] = operation
    return named


def writes(
    request: Callable[P, Q], **options: Unpack[Options]
) -> Callable[[Callable[[WriteTransaction, Q], R]], Operation[P, R]]:
    """Define an operation that reads tables, decides and records entries, in one transaction.

    It may be run again if its batch is rolled back, so it must change nothing else.
    """

    def define(function: Callable[[WriteTransaction, Q], R]) -> Operation[P, R]:
        def handler(context: RequestContext, arguments: Q) -> Awaitable[R]:
            return context.write(lambda tx: function(tx, arguments))

        return Operation(request, function, handler, False, options)

    return define


def reads(
    request: Callable[P, Q], *, quick: bool = False, **options: Unpack[Options]
) -> Callable[[Callable[[ReadTransaction, Q], R]], Operation[P, R]]:
    """Define an operation that reads one snapshot: in a thread, unless it is `quick`."""

    def define(function: Callable[[ReadTransaction, Q], R]) -> Operation[P, R]:
        def handler(context: RequestContext, arguments: Q) -> Awaitable[R]:
            return context.read(lambda tx: function(tx, arguments), quick=quick)

        return Operation(request, function, handler, True, options)

    return define


def runs(
    request: Callable[P, Q], *, read_only: bool = False, **options: Unpack[Options]
) -> Callable[[Callable[[RequestContext, Q], Awaitable[R]]], Operation[P, R]]:
    """Define an operation that waits, or chooses its own reads and writes."""

    def define(function: Callable[[RequestContext, Q], Awaitable[R]]) -> Operation[P, R]:
        return Operation(request, function, function, read_only, options)

    return define
