"""Each stated limit, reached and then passed, on a hub whose memory and CPU time are capped."""

import sys

import pytest

from hub.errors import Invalid, TooLarge
from tests.support.hubs import ProcessHub
from tests.support.needs import require

TEXT = "word " * (64 * 1024 // 5)


def test_the_largest_requests_fit_and_larger_ones_are_refused(tmp_path):
    require(sys.platform == "linux", "Linux")
    import resource

    with ProcessHub(tmp_path / "home") as hub:
        resource.prlimit(hub.process.pid, resource.RLIMIT_DATA, (2**30, 2**30))
        resource.prlimit(hub.process.pid, resource.RLIMIT_CPU, (120, 120))
        rose, kai = hub.boot("rose"), hub.boot("kai")
        long_paths = [f"{number:04}/" + "p" * 123 for number in range(1000)]
        for paths, too_many in (
            (long_paths, [*long_paths, "one more"]),
            (["q" * 1024], ["q" * 1025]),
            (["{a,b}" * 8], ["{a,b}" * 8 + "{c,d}"]),
        ):
            assert rose.claim(paths=paths, reason=TEXT).granted
            assert not kai.claim(paths=paths, reason=TEXT).granted
            with pytest.raises(Invalid):
                kai.claim(paths=too_many)
        for too_many in ([f"{n}/" + "{a,b}" * 8 for n in range(4)], [p + "p" for p in long_paths]):
            with pytest.raises(TooLarge, match="may name 1,000 paths"):
                kai.check(paths=too_many)
        rose.handoff(summary=TEXT, todos=[f"{number} {TEXT[9:]}" for number in range(14)])
        with pytest.raises(TooLarge):
            rose.handoff(summary=TEXT + "12345")
        assert len(hub.boot("lee").briefing) <= 8000
        assert hub.api.verify(project="shop").ok
