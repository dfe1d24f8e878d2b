"""Prometheus metrics. Labels hold no project, user or path."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector
from starlette.types import Receive, Scope

from hub.access.principal import Principal
from hub.core.engine import Hub
from hub.core.operation import AnyOperation
from hub.core.result import Result
from hub.errors import Invalid
from hub.server.responses import as_baton_error, logger

_SMALL = 8 * 1024


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.feeds = Gauge("baton_open_feeds", "Open event streams", registry=self.registry)
        self._seconds = Histogram(
            "baton_operation_seconds",
            "Time to carry out an operation; the outcome is ok, refused or an error's code",
            ("operation", "outcome"),
            buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60),
            registry=self.registry,
        )
        self._series: dict[tuple[str, str], Callable[[float], None]] = {}

    def observe(self, operation: str, outcome: str, seconds: float) -> None:
        if (operation, outcome) not in self._series:
            self._series[operation, outcome] = self._seconds.labels(operation, outcome).observe
        self._series[operation, outcome](seconds)


async def run_measured(
    hub: Hub,
    operation: AnyOperation,
    arguments: Mapping[str, Any],
    scope: Scope,
    receive: Receive,
) -> Result:
    """Run an operation for an HTTP request whose body has been read. Raises only `BatonError`."""
    principal: Principal = scope["principal"]
    headers = dict(scope["headers"])
    is_large = b"transfer-encoding" in headers or int(headers.get(b"content-length", 0)) > _SMALL
    key = headers.get(b"idempotency-key", b"").decode("latin-1")
    if len(key) > 200:
        raise Invalid("The Idempotency-Key header may have at most 200 characters.")

    async def disconnected() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    started, outcome = time.perf_counter(), "cancelled"
    try:
        result: Result = await hub.run(
            operation, arguments, principal, key=key, is_large=is_large, disconnected=disconnected
        )
        outcome = "refused" if result.refused() else "ok"
        return result
    except Exception as error:
        known = as_baton_error(error)
        outcome = known.code
        raise known from None
    finally:
        seconds = time.perf_counter() - started
        hub.service(Metrics).observe(operation.name, outcome, seconds)
        logger.debug(
            "%s by %s: %s in %.1f ms", operation.name, principal.user, outcome, seconds * 1e3
        )
