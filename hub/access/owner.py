"""The tokens that stand for the hub's owner."""

from hmac import compare_digest

from hub.access.tokens import hash_of, new_secret
from hub.settings import Settings, read_token, write_private


class OwnerTokens:
    """`BATON_TOKEN`, or else the one in the home. `also` is accepted beside it."""

    def __init__(self, settings: Settings, also: str = "") -> None:
        self._settings = settings
        self._also = also
        self.refresh()

    def refresh(self) -> None:
        """Follow the home's file, so that deleting or editing it replaces the token."""
        token = self._settings.get("TOKEN") or read_token(self._settings)
        if not token:
            write_private(self._settings.token_file, (token := new_secret()).encode())
        self.token = token
        self._hashes = [hash_of(each) for each in (token, self._also) if each]

    def includes(self, hashed: str) -> bool:
        return any(compare_digest(hashed, each) for each in self._hashes)
