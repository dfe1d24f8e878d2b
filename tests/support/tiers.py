"""A pytest plugin for the two tiers: `--quick` leaves out slow tests and shortens random ones."""

import pytest
from hypothesis import HealthCheck, settings

_SLOW_FIXTURES = {"cluster", "chromium"}

settings.register_profile(
    "full",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("quick", settings.get_profile("full"), max_examples=30)


def by_tier(*, quick, full):
    """How many examples, seeds or rounds a test tries."""
    return quick if settings.get_current_profile_name() == "quick" else full


def slow(*values, **options):
    """One case of a parametrized test that only the full tier runs."""
    return pytest.param(*values, marks=pytest.mark.slow, **options)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the quick tier")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out by --quick")
    settings.load_profile("quick" if config.getoption("quick") else "full")


@pytest.hookimpl(tryfirst=True)  # So that `-m slow` sees the marks.
def pytest_collection_modifyitems(config, items):
    for item in items:
        if _SLOW_FIXTURES.intersection(item.fixturenames) or _is_on_postgres(item):
            item.add_marker("slow")
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def _is_on_postgres(item):
    return hasattr(item, "callspec") and "postgres" in item.callspec.id.split("-")
