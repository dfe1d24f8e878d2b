"""What redaction catches, what it touches by mistake, and what it costs.

    python -m benchmarks.redaction REPOSITORY...

The harmless lines are the distinct lines of the repositories' commit messages and docs. Every
change to one counts against redaction, even where a doc shows an example of a real credential.
The secrets are random values, put into the lines of `redaction_lines.txt` and into the
repositories' own settings. A secret counts as caught only if no character of it is left.
"""

import argparse
import base64
import random
import re
import string
import subprocess
import time
import timeit
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.support.report import ms, table
from hub.base.redaction.masking import MASK, redact
from hub.engine.request import MAX_TEXT_BYTES

DOCS = ("*.md", "*.mdx", "*.rst", "*.adoc")
SETTINGS = ("*.env*", "*.yml", "*.yaml", "*.properties", "*.toml", "*.ini", "*.conf")
MENTIONS = re.compile("password|secret|token|key", re.IGNORECASE)
# Settings are chosen by the blank that they hold, so that no list of names favours the rules.
BLANK = re.compile(
    r"""[=:] *["']?((?:(?:(?:my|your|some|super|very|secure|strong|random)[-_]?)+"""
    r"""(?:secret[-_]?)?password|(?:super|top|very)[-_]?secret|passw0rd|password(?=\d)"""
    r"""|(?:please)?[-_]?change[-_]?(?:me|it|this)"""
    r"""|\$\{\w*(?:password|secret|token|api_key)(?::\d+)?\})[\d!]*)["']?$""",
    re.IGNORECASE,
)
SLOT = re.compile(r"(?<!\$)\{(key|password)\}")
VALUES_PER_LINE = 20
ALPHANUMERIC = string.ascii_letters + string.digits
WORDS = ("summer", "falcon", "orange", "winter", "dragon", "maple", "rocket", "hunter")
HOSTILE = (
    *("a", "a-", "key", "key=", "key ", "pw=abcdef ", "pw=a1b2c3 ", "pw=/a/pw:", 'pw="', "\\"),
    *(
        "pw a1b2c3d4 ",
        "pw a a a a ",
        "token: primary-500 ",
        "pw=$A ",
        "pw=f(",
        "pw>",
        "/pw=a1b2c3",
        "pw=\\",
        "pw:x,",
    ),
    *(
        "://a:",
        "://a:b@c ",
        "://a:@@",
        "sk-ant-",
        "eyJ",
        "SG.",
        "curl -u ",
        "mysql -p",
        "oc login -",
    ),
    *(":a@tcp", "bearer ", "-----BEGIN PRIVATE KEY-----", "ghp_" + "a1" * 10 + " "),
)
# Every rule runs on a text that has these, and a second time since one is a secret.
EVERY_CLUE = (
    "private key :// @tcp( hooks.slack /api/webhooks/ bearer authorization curl login -p "
    "redis-cli identified DB_PASSWORD=hunter22 "
)


def git(repository: Path, *arguments: str) -> list[str]:
    done = subprocess.run(["git", "-C", repository, *arguments], stdout=subprocess.PIPE)
    if done.returncode > 1:  # `git grep` gives 1 where no such files exist.
        raise SystemExit(f"Cannot read {repository}.")
    return done.stdout.decode(errors="replace").splitlines()


def file_lines(repository: Path, patterns: tuple[str, ...]) -> list[str]:
    return git(repository, "grep", "-hI", ".", "HEAD", "--", *patterns)


def distinct(lines: Iterator[str]) -> list[str]:
    return sorted({line.strip() for line in lines} - {""})


def harmless_lines(repositories: list[Path]) -> dict[str, list[str]]:
    commits = (line for each in repositories for line in git(each, "log", "--format=%B"))
    docs = (line for each in repositories for line in file_lines(each, DOCS))
    return {"Commit messages": distinct(commits), "Docs": distinct(docs)}


def random_key(chance: random.Random) -> str:
    return chance.choice(
        (
            "".join(chance.choices(ALPHANUMERIC, k=chance.choice((16, 24, 32, 40)))),
            "".join(chance.choices(string.ascii_lowercase + string.digits, k=32)),
            chance.randbytes(chance.choice((16, 32))).hex(),
            base64.b64encode(chance.randbytes(32)).decode(),
            base64.urlsafe_b64encode(chance.randbytes(30)).decode(),
            str(uuid.UUID(bytes=chance.randbytes(16))),
        )
    )


def random_password(chance: random.Random) -> str:
    first, second = chance.sample(WORDS, 2)
    return chance.choice(
        (
            "".join(chance.choices(ALPHANUMERIC, k=chance.randint(10, 24))),
            "".join(chance.choices(ALPHANUMERIC + "!@#$%^&*", k=chance.randint(12, 24))),
            "".join(chance.choices(ALPHANUMERIC + "!#%()*+,-./:;<=>?[]^_{|}~", k=20)),
            f"{first.title()}{chance.randint(10, 2030)}{chance.choice('!@#$')}",
            f"{first}-{second}-{chance.randint(10, 99)}",
            f"{first}{chance.randint(10, 9999)}",
        )
    )


def secret_lines(repositories: list[Path]) -> dict[str, list[tuple[str, str, str]]]:
    """What stands before each secret, the secret, and what stands after it."""
    chance = random.Random(0)
    written = Path(__file__).with_name("redaction_lines.txt").read_text().splitlines()
    settings = distinct(line for each in repositories for line in file_lines(each, SETTINGS))
    real = set()
    for blank in filter(None, map(BLANK.search, settings)):
        before, after = blank.string[: blank.start(1)], blank.string[blank.end(1) :]
        real.add(before + ("{password}" if "pass" in before.lower() else "{key}") + after)

    def filled(template: str) -> tuple[str, str, str]:
        before, kind, after = SLOT.split(template.replace("\\n", "\n"))
        return before, (random_key if kind == "key" else random_password)(chance), after

    return {
        name: [filled(line) for line in lines for _ in range(VALUES_PER_LINE)]
        for name, lines in (("Model-written lines", written), ("Real settings", sorted(real)))
    }


def is_caught(before: str, secret: str, after: str) -> bool:
    """Whether all that is left of the line, around its masks, comes from outside the secret."""
    first, *rest = redact(before + secret + after).split(MASK)
    return bool(rest) and before.startswith(first) and after.endswith(rest[-1])


def share(count: int, total: int) -> str:
    return f"{count / total:.2%} ({count:,} of {total:,})" if total else "no lines"


def cpu_time(work: Callable[[], object], number: int = 1) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=number, repeat=3)) / number


def report_speed(prose: list[str]) -> None:
    sample = random.Random(0).sample(prose, min(len(prose), 2000))
    long = "\n".join(sample)[:MAX_TEXT_BYTES]
    hostile = {}
    for piece in HOSTILE:
        text = (EVERY_CLUE + piece * MAX_TEXT_BYTES)[:MAX_TEXT_BYTES]
        hostile[piece] = cpu_time(lambda text=text: redact(text))
    worst = sorted(hostile, key=hostile.__getitem__, reverse=True)[:3]
    rows = [
        ("A path", ms(cpu_time(lambda: redact("src/shop/cart/totals.py"), 1000))),
        ("A line of a commit message", ms(cpu_time(lambda: [*map(redact, sample)]) / len(sample))),
        (f"{len(long) // 1024} KiB of commit messages", ms(cpu_time(lambda: redact(long)))),
        *((f"64 KiB of `{piece}`", ms(hostile[piece])) for piece in worst),
    ]
    table("CPU time", ("Text", "Time"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+", help="Folders of git repositories")
    repositories = parser.parse_args().repositories
    rows = [
        (name, share(sum(is_caught(*case) for case in cases), len(cases)))
        for name, cases in secret_lines(repositories).items()
    ]
    table("Secrets caught whole (at least 95%)", ("Lines", "Caught"), rows)

    harmless, touched_rows = harmless_lines(repositories), []
    for name, lines in harmless.items():
        groups = (lines, [line for line in lines if MENTIONS.search(line)])
        shares = (share(sum(redact(line) != line for line in each), len(each)) for each in groups)
        touched_rows.append((name, *shares))
    columns = ("Lines", "Of all", "Of those with password, secret, token or key")
    table("Harmless lines touched (at most 2%)", columns, touched_rows)
    report_speed(harmless["Commit messages"])


if __name__ == "__main__":
    main()
