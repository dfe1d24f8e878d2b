"""Sort the arguments of a git command into options and paths."""

from adapters.git.calls import GitCall
from hub.base.paths.patterns import expand_braces

TAKES_VALUE = {
    "checkout": {"-b", "-B", "--orphan"},
    "restore": {"-s", "--source"},
    "clean": {"-e", "--exclude"},
    "stash": {"-m", "--message"},
    "switch": {"-c", "-C", "--create", "--orphan"},
}
EVERYTHING = [":/"]


class Arguments:
    def __init__(self, call: GitCall) -> None:
        self.options: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.after_dashes: list[str] = []
        takes_value, words = TAKES_VALUE.get(call.command, set()), iter(call.arguments)
        for word in words:
            if word == "--":
                self.after_dashes = list(words)
            elif word.startswith("--"):
                name, given, value = word.partition("=")
                self._add(name, next(words, "") if name in takes_value and not given else value)
            elif word.startswith("-") and word != "-":
                for index, letter in enumerate(word[1:], start=2):
                    if f"-{letter}" in takes_value:
                        self._add(f"-{letter}", word[index:] or next(words, ""))
                        break
                    self._add(f"-{letter}", "")
            else:
                self.operands.append(word)

    def _add(self, name: str, value: str) -> None:
        self.options.setdefault(name, []).append(value)

    def has(self, *names: str) -> bool:
        return any(name in self.options for name in names)

    def pathspecs(self, skip: int = 0) -> list[str]:
        """The paths after `skip` operands. Those that only the shell knows may be any."""
        paths = self.operands[skip:] + self.after_dashes
        unknown = self.has("--pathspec-from-file") or any("$" in path for path in paths)
        return EVERYTHING if unknown else [each for path in paths for each in expand_braces(path)]
