"""Writes a backup to standard output, in a process that cannot hold up the hub's."""

import asyncio
import os
import sys

from hub.base.settings import Settings
from hub.errors import BatonError
from hub.oversight.backup import snapshot
from hub.storage.database import choose_database

_NICENESS = 10


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    settings = Settings()
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as target:
            asyncio.run(snapshot.dump(choose_database(settings), settings.home, target))
    except (BatonError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
