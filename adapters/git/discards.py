"""Ask git which uncommitted files a command would throw away."""

import os
from collections.abc import Sequence

from adapters.git.calls import GitCall
from hub.base.discovery.git import changed_files, git, git_names
from hub.base.discovery.layout import find_work_tree
from hub.base.paths.patterns import expand_braces

# The options that are followed by a value, which must not pass for a path.
TAKES_VALUE = {
    "checkout": {"-b", "-B", "--orphan"},
    "restore": {"-s", "--source"},
    "clean": {"-e", "--exclude"},
    "stash": {"-m", "--message"},
    "switch": {"-c", "-C", "--create", "--orphan"},
}
EVERYTHING = [":/"]


def may_discard(call: GitCall) -> bool:
    return call.command in ("reset", "switch", "checkout", "restore", "clean", "stash")


def discarded_files(call: GitCall, root: str, earlier: Sequence[GitCall] = ()) -> set[str]:
    """The files whose present content would leave the checkout at `root`, named from there.

    `earlier` are the script's commands before this one, which have not run yet either.
    """
    tree = find_work_tree(os.path.realpath(call.folder))
    if tree is None:
        return set()
    return {tree.name_in(root, name) for name in _Prediction(call, earlier).files()}


def committed_since(root: str, base: str) -> set[str]:
    """The files that commits have changed since `base`, which is empty before the first one."""
    start = base or git(root, "hash-object", "-t", "tree", "--stdin") or ""
    return set(changed_files(root, start, "HEAD", "--"))


class _Arguments:
    """The arguments of a git command, sorted into options and paths."""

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


class _Prediction:
    def __init__(self, call: GitCall, earlier: Sequence[GitCall]) -> None:
        self.command, self.folder, self.given = call.command, call.folder, _Arguments(call)
        self.additions = [other for other in earlier if other.command == "add"]

    def files(self) -> set[str]:
        given = self.given
        if given.has("-h", "--help"):
            return set()
        match self.command:
            case "reset" if given.has("--hard"):
                return self._modified(EVERYTHING, staged=True)
            case "switch" if given.has("-f", "--force", "--discard-changes"):
                return self._modified(EVERYTHING, staged=True)
            case "checkout":
                return self._checkout()
            case "restore" if given.has("-W", "--worktree") or not given.has("-S", "--staged"):
                from_commit = given.has("-s", "--source", "-S", "--staged")
                return self._modified(given.pathspecs(), staged=from_commit)
            case "clean" if given.has("-f", "--force") and not given.has("-n", "--dry-run"):
                return self._clean()
            case "stash" if given.operands[:1] in ([], ["push"], ["save"]):
                return self._stash()
        return set()

    def _checkout(self) -> set[str]:
        given = self.given
        first = given.operands[0] if given.operands else ""
        from_commit = (
            first == "-" or "$" in first or bool(git(self.folder, "rev-parse", "--verify", first))
        )
        paths = given.pathspecs(skip=1 if from_commit else 0)
        if given.has("-f", "--force") and not paths:
            return self._modified(EVERYTHING, staged=True)
        return self._modified(paths, staged=from_commit)

    def _clean(self) -> set[str]:
        given, paths = self.given, self.given.pathspecs()
        spared = given.options.get("-e", []) + given.options.get("--exclude", [])
        options = [f"--exclude={pattern}" for pattern in spared]
        if not given.has("-x"):
            options.append("--exclude-standard")
        if given.has("-X"):
            options.append("--ignored")
        if not given.has("-d") and not paths:
            options.append("--directory")  # An untracked folder survives, and so do its files.
        return _untracked(self.folder, paths, options)

    def _stash(self) -> set[str]:
        given = self.given
        paths = ([] if given.operands[:1] == ["save"] else given.pathspecs(skip=1)) or EVERYTHING
        if given.has("-S", "--staged"):
            return set(changed_files(self.folder, "--cached", "--", *paths))
        files = self._modified(paths, staged=not given.has("-k", "--keep-index"))
        if given.has("-a", "--all"):
            return files | _untracked(self.folder, paths, [])
        if given.has("-u", "--include-untracked"):
            return files | _untracked(self.folder, paths)
        return files

    def _modified(self, paths: list[str], *, staged: bool) -> set[str]:
        if not paths:
            return set()
        files = set(changed_files(self.folder, "--", *paths))
        if staged:
            files.update(changed_files(self.folder, "--cached", "--", *paths))
            for addition in self.additions:  # As in `git add -A && git stash`.
                files |= _added(addition) & _untracked(self.folder, paths)
        return files


def _added(call: GitCall) -> set[str]:
    given = _Arguments(call)
    paths = given.pathspecs() or (EVERYTHING if given.has("-A", "--all") else [])
    return _untracked(call.folder, paths) if paths and not given.has("-u", "--update") else set()


def _untracked(
    folder: str, paths: list[str], options: Sequence[str] = ("--exclude-standard",)
) -> set[str]:
    return set(git_names(folder, "ls-files", "--others", "--full-name", *options, "--", *paths))
