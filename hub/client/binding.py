"""Makes an operation a typed method: blocking on `Client`, awaitable on `AsyncClient`."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, Generic, ParamSpec, TypeVar, overload

from hub.engine.operation import Operation
from hub.engine.result import Result

P = ParamSpec("P")
R = TypeVar("R", bound=Result)


class Blocking:
    """Marks the client whose methods return their result."""


class Awaiting:
    """Marks the client whose methods are awaited."""


class Method(Generic[P, R]):
    def __init__(self, operation: Operation[P, R]) -> None:
        self._operation = operation
        self.__doc__ = operation.description

    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, R]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, R]]: ...
    @overload
    def __get__(self, client: None, owner: type) -> Method[P, R]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        return self if client is None else partial(client.call, self._operation)
