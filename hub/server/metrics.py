"""Prometheus metrics. Labels hold no project, user or path."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector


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
