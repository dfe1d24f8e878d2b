"""The keys that new files are encrypted to.

The folder lists the keys, but anyone who can push can change that list, and an old branch has
none. So this machine keeps the keys that its user accepted, for all of a repository's checkouts.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from adapters.sync.files import ENCRYPTED
from adapters.sync.folder import Folder, digest
from hub.base import encryption
from hub.base.files import write_whole
from hub.errors import Invalid, Refused

_LARGEST_LIST = 64 * 1024


class Recipients:
    def __init__(self, folder: Folder, kept_in: Path) -> None:
        self._folder = folder
        self._accepted_file = kept_in / f"{digest(folder.repository or folder.root)}.recipients"

    def add(self, keys: Sequence[str]) -> None:
        """List and accept keys that the user named."""
        named = _normalised(keys)
        listed = self._listed()
        accepted = self._accepted() or listed
        # Each key has its own file, so that two people who add keys never conflict.
        for key in {*named, *(listed or accepted)} - {*listed}:
            self._folder.write(self._folder.recipients / f"{digest(key)}.txt", f"{key}\n".encode())
        self._accept(accepted + named)

    def drop_encryption(self) -> None:
        if self._listed():
            raise Invalid(f"To stop encrypting, first delete {self._folder.recipients}.")
        self._accept([])

    def settle(self, confirm: Callable[[str], bool]) -> list[str] | None:
        """The keys to encrypt to; none for plain text; None if the user refused a new key."""
        listed, accepted = self._listed(), self._accepted()
        if not listed:
            was_encrypted = any(name.endswith(ENCRYPTED) for name in self._folder.listing())
            if accepted is None and was_encrypted:
                raise Refused(
                    f"{self._folder.root} has encrypted files, but lists no recipients. Add them "
                    "with --recipient, or export plain text from now on with --plain."
                )
            return accepted or []
        # A checkout's first export trusts the list, as it trusts the rest of the repository.
        if accepted and (new := [key for key in listed if key not in accepted]):
            keys = "".join(f"  {key}\n" for key in new)
            if not confirm(f"New keys are listed:\n{keys}Let them read all that is synced here?"):
                return None
        if listed != accepted:
            self._accept(listed)
        return listed

    def _listed(self) -> list[str]:
        paths = sorted(self._folder.recipients.glob("[!.]*.txt"))
        return sorted({key for path in paths for key in _read(path)})

    def _accepted(self) -> list[str] | None:
        return _read(self._accepted_file) if self._accepted_file.exists() else None

    def _accept(self, keys: Sequence[str]) -> None:
        write_whole(self._accepted_file, "\n".join(sorted(set(keys))).encode())


def _read(path: Path) -> list[str]:
    if path.is_symlink() or not path.is_file() or path.stat().st_size > _LARGEST_LIST:
        raise Invalid(f"{path} must be a plain file of at most 64 KiB that lists public keys.")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    return _normalised(encryption.key_lines(text), str(path))


def _normalised(keys: Sequence[str], place: str = "") -> list[str]:
    """Check and normalise keys. An SSH key loses its comment."""
    encryption.parse_recipients(keys, place)
    return [" ".join(key.split()[:2]) if "ssh-" in key else key.strip().lower() for key in keys]
