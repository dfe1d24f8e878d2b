"""The readers of patches and shell scripts: known inputs, then seeded random ones."""

import json
import os
import random
import shlex
import subprocess

import pytest

from adapters.git.calls import git_calls
from adapters.hooks.patch import patched_paths
from hub.base.discovery import fastjson

STASH = [("/shop", "stash", [])]


@pytest.mark.parametrize(
    ("script", "calls"),
    [
        ("git stash", STASH),
        ("make && git stash || true", STASH),
        ("GIT_PAGER=cat sudo -u dev /usr/bin/git --no-pager -c a.b=c stash", STASH),
        ("timeout 5 git stash >/dev/null 2>&1", STASH),
        ("if true; then git stash; fi # git clean -f", STASH),
        ("bash -lc 'git stash'", STASH),
        ('eval "git stash"', STASH),
        ('echo "saved $(git stash)"', STASH),
        ("echo `git stash`", STASH),
        ("git \\\n  stash\r\n", STASH),
        ("'C:\\Git\\cmd\\git.exe' stash", STASH),
        ("(cd src; ls); git stash", STASH),
        ("cd src && cd - && git stash", STASH),
        ('cd "$(dirname x)" && git stash', STASH),
        ("cd src && git -C ../docs clean -fd", [("/shop/docs", "clean", ["-fd"])]),
        ("cat <<-'END' >notes\n\tgit clean -f\n\tEND\ngit stash", STASH),
        ("echo git stash", []),
        ("grep 'a; git stash' notes", []),
        ("echo ';' git stash", []),
        ("echo a#b \\; git stash", []),
        (
            "git commit -m \"$(cat <<'EOF'\nDon't (ever)\ngit reset --hard\nEOF\n)\"",
            [("/shop", "commit", ["-m", "$?"])],
        ),
    ],
)
def test_git_commands_are_found_where_a_shell_would_run_them(script, calls):
    expected = [(os.path.abspath(folder), *rest) for folder, *rest in calls]
    assert list(git_calls(script, os.path.abspath("/shop"))) == expected


def random_script(chance, depth=0):
    """A valid script in which every command runs."""

    def word():
        pieces = ["git", " stash", ";", "&&", "#", "'", '"', "\\", "\n", "(", ")", "<<", "é", "`"]
        text = "".join(chance.choices(pieces, k=chance.randint(0, 4)))
        escaped = "".join(f"\\{c}" if c in '"\\`' else c for c in text)
        return chance.choice([shlex.quote(text), f'"{escaped}"', "--hard", "a#b"])

    def command():
        words = " ".join(word() for _ in range(chance.randint(0, 3)))
        forms = [f"git reset {words}", f"A=1 git clean {words} 2>&1", f"true {words} >/dev/null"]
        if depth == 0:  # Inside `$( )`, bash 5.2 loses a `;` that follows a here-document.
            forms.append("{ cat <<'END'\ngit stash ) \"\nEND\n}")
        if depth < 2:
            inner = random_script(chance, depth + 1)
            forms += [f"( {inner} )", f'true "$( {inner} )"', f"bash -c {shlex.quote(inner)}"]
        return chance.choice(forms)

    joints = ["; ", " && ", "\n", " # git stash\n", " \\\n && "]
    return "".join(command() + chance.choice(joints) for _ in range(chance.randint(0, 2))) + "true"


def test_random_scripts_yield_the_git_commands_that_bash_runs(tmp_path):
    chance = random.Random(6)
    script = "\n".join(random_script(chance) for _ in range(600))
    recorder = "git() { printf '%s\\0' \"$@\" >>calls; printf '\\1' >>calls; }; export -f git\n"
    (tmp_path / "script").write_bytes((recorder + script).encode())
    subprocess.run(["bash", "script"], cwd=tmp_path, check=True, capture_output=True)
    recorded = (tmp_path / "calls").read_bytes().decode().split("\1")[:-1]
    assert len(recorded) > 100
    found = [[call.command, *call.arguments] for call in git_calls(script, "/shop")]
    assert found == [call.split("\0")[:-1] for call in recorded]


def test_noise_never_breaks_the_shell_reader_or_hides_an_earlier_command():
    chance = random.Random(7)
    pieces = [*"'\"`$()<>|&;\\\n #-~\0", "$(", "<<", "git", "cd", "bash -c", "eval", "-C", "EOF"]
    for _ in range(3000):
        noise = "".join(chance.choices(pieces, k=chance.randint(0, 30)))
        assert list(git_calls(f"git stash\n{noise}", "/shop"))[:1] == STASH


@pytest.mark.parametrize("piece", ["(", "$(", '"$(', "cd a;", "eval ", "1", "<<a ", "env "])
def test_huge_scripts_neither_overflow_the_stack_nor_stall(piece):
    assert list(git_calls("git stash;" + piece * 20_000, "/shop")) == STASH


def test_random_patches_yield_their_headers_and_nothing_from_their_content():
    chance = random.Random(8)
    decoys = ["*** Add File: decoy", "x\f*** Delete File: decoy", "x\u2028*** Move to: decoy", ""]
    for _ in range(1000):
        lines, paths = ["*** Begin Patch"], []
        for number in range(chance.randint(0, 5)):
            path = chance.choice(["src/a", "C:\\shop\\b", "with space", "東京: [id]"]) + str(number)
            kind = chance.choice(["Add", "Update", "Delete"])
            lines.append(f"*** {kind} File: {path}" + chance.choice(["", " "]))
            paths.append(path)
            if kind == "Update" and chance.random() < 0.5:
                lines.append(f"*** Move to: {path}.new")
                paths.append(f"{path}.new")
            for marker in {"Add": "++", "Update": " -+", "Delete": ""}[kind]:
                lines.append(marker + chance.choice(decoys))
        assert patched_paths(chance.choice(["\n", "\r\n"]).join([*lines, "*** End Patch"])) == paths


def test_an_indented_header_counts_outside_an_update():
    assert patched_paths("*** Begin Patch\n  *** Delete File: a.py\n*** End Patch") == ["a.py"]


def test_the_quick_codec_agrees_with_json():
    value = {"text": 'done ✅ → 東京 "\\\n', "all": [1, -2.5, 10**30, None, True, {}]}
    assert json.loads(fastjson.dumps(value).decode("ascii")) == value
    assert fastjson.loads(b"\xef\xbb\xbf\r\n " + json.dumps(value, indent=2).encode()) == value


@pytest.mark.parametrize(
    "data", [b"", b"[]", b'{"a": ', b'{"a": "b', b"{a}", b'{"a":' * 100_000], ids=len
)
def test_the_quick_codec_refuses_all_but_an_object(data):
    with pytest.raises(ValueError, match=r"JSON|line 1"):
        fastjson.loads(data)
