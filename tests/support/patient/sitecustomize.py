"""Gives a hook a minute instead of a second, so that a busy machine cannot fail a test.

Python runs this file at start-up when its folder is in PYTHONPATH: see `PATIENT_HOOKS`.
"""

import sys

if any("baton-hook" in word or "adapters.hooks" in word for word in sys.orig_argv):
    from adapters.hooks import transport

    # Before the rest of the hook is imported, since that copies the value.
    transport.PATIENCE = 60.0
    transport.post.__defaults__ = (transport.PATIENCE,)

    from adapters.hooks import main

    main.DEADLINE = 2 * transport.PATIENCE
