"""How both clients keep reaching their hub: where it is now, and when to try again."""

from hub.base.settings import Settings
from hub.client.local import control
from hub.client.target import find_target, local_target
from hub.errors import Unavailable

RETRY_DELAYS = (0, 0.1, 0.3, 0.8, 1.5, 2.5)
"""Seconds before each further try: long enough for a hub to restart."""


class _CannotStart(Unavailable):
    """Starting the local hub has failed. Each further try would wait for that again."""


class Route:
    def __init__(self, url: str, token: str, settings: Settings | None) -> None:
        self._settings, self._given_token = settings or Settings(), token
        self.target = find_target(self._settings, url, token)

    def find_again(self, *, start: bool = True) -> None:
        """Call this before each new connection.

        The local hub may have stopped, or moved and left its port to a program that must not get
        the token.
        """
        if not self.target.local:
            return
        if not (start or control.find_running(self._settings)):
            raise Unavailable("The local hub has stopped.", "unreachable")
        try:
            self.target = local_target(self._settings, self._given_token)
        except Unavailable as error:
            raise _CannotStart(error.message, error.code) from None


class Retries:
    """The further tries of one request."""

    def __init__(self) -> None:
        self._delays = iter(RETRY_DELAYS)

    def pause_after(self, error: Unavailable) -> float:
        """Seconds until the next try. Raises `error` if there is to be none."""
        delay = next(self._delays, None)
        if delay is None or isinstance(error, _CannotStart):
            raise error
        return delay
