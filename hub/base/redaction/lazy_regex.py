"""Regular expressions that cost a command nothing until it uses them."""

import re
from functools import cache


@cache
def compiled(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII | re.VERBOSE)
