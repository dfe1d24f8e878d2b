"""What to say of a local hub of another version. The hook uses this, so it imports little."""

from hub import __version__


def is_older(version: str) -> bool:
    return _numbers(version) < _numbers(__version__)


def mismatch(version: str) -> str:
    """What the user should do about a hub that Baton will not replace, or "" if it is current."""
    if version == __version__:
        return ""
    if is_older(version):
        return (
            f"The local hub is Baton {version}, and this is {__version__}. It was started by "
            "hand, so restart it yourself to upgrade it."
        )
    return f"The local hub is Baton {version}, newer than this {__version__}. Upgrade this Baton."


def is_news(record: str, instance: str, message: str) -> bool:
    """True the first time that the file `record` sees this message about this run of the hub."""
    line = f"{instance} {message}\n"
    try:
        with open(record, "a+", encoding="utf-8", errors="replace") as file:
            file.seek(0)
            seen = file.read()
            if line in seen:
                return False
            if not seen.startswith(instance):
                file.truncate(0)
            file.write(line)
    except OSError:
        pass  # With no way to remember the message, repeat it.
    return True


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdecimal()]
