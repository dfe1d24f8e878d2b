"""A sync folder. Files are added under names that no other machine picks, and never changed."""

import os
import time
from functools import cached_property
from hashlib import sha256
from itertools import count
from pathlib import Path

from adapters.sync.files import ENCRYPTED, PLAIN
from hub.base.discovery.git import git, git_names
from hub.base.files import PRIVATE, write_whole
from hub.base.ids import new_id
from hub.errors import Invalid

# Never change these bytes: two clones that add different versions would conflict in git.
_ATTRIBUTES = b"*.age binary\n"


class Folder:
    def __init__(self, root: Path, *, everything: bool = False) -> None:
        """`--all` uses its own subfolder, so that a project's sync never reads its files."""
        self.root = root
        self.everything = everything
        self.records = root / ("everything" if everything else "records")
        self.recipients = root / "recipients"
        self._run = new_id(time.strftime("%Y%m%dT%H%M%SZ", time.gmtime()))
        self._numbers = count(1)
        for path in (root, self.records, self.recipients):
            if path.is_symlink() or (path.exists() and not path.is_dir()):
                raise Invalid(
                    f"{path} is a link or a file, and sync uses only real folders. Remove it, or "
                    "name another folder with --dir."
                )

    def listing(self) -> dict[str, str]:
        """Each file's name, in order, with a stamp that changes when the file does."""
        if not self.records.exists():
            return {}
        with os.scandir(self.records) as entries:
            found = {
                entry.name: entry.stat(follow_symlinks=False)
                for entry in entries
                if entry.name.endswith((PLAIN, ENCRYPTED))
                and entry.name.isprintable()
                and not entry.name.startswith(".")
            }
        return {name: _stamp(found[name]) for name in sorted(found)}

    def add(self, content: bytes, *, encrypted: bool) -> tuple[str, str]:
        """Write a new file. Returns its name and stamp."""
        name = f"{self._run}-{next(self._numbers):04}{ENCRYPTED if encrypted else PLAIN}"
        if encrypted and not os.path.lexists(attributes := self.root / ".gitattributes"):
            self.write(attributes, _ATTRIBUTES)
        self.write(self.records / name, content)
        return name, _stamp((self.records / name).stat())

    def write(self, path: Path, content: bytes) -> None:
        """Write atomically. A project's files get their folder's mode; others are private."""
        path.parent.mkdir(parents=True, exist_ok=True)
        mode = PRIVATE if self.everything else path.parent.stat().st_mode & 0o666
        write_whole(path, content, mode)

    @cached_property
    def repository(self) -> Path | None:
        """The git folder of the repository that would carry these files."""
        nearest = next(path for path in (self.root, *self.root.parents) if path.exists())
        # Look for .git directly: personal memories must stay out even where git cannot run.
        if not any((path / ".git").exists() for path in (nearest, *nearest.parents)):
            return None
        if git(str(nearest), "check-ignore", "-q", str(self.records / f"any{PLAIN}")) is not None:
            return None
        return (nearest / (git(str(nearest), "rev-parse", "--git-common-dir") or "")).resolve()

    def tracked(self) -> set[str]:
        return set(git_names(str(self.records), "ls-files"))


def digest(*parts: object) -> str:
    """A file name for `parts`."""
    return sha256(os.fsencode("\0".join(map(str, parts)))).hexdigest()[:16]


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns}"
