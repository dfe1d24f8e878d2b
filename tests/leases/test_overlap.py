"""Overlap, against finite automata that know nothing of how Baton decides it."""

import re
from functools import cache

import greenery
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hub.base.paths.matching import Matcher
from hub.base.paths.patterns import expand_braces, glob_covers, globs_overlap
from hub.base.paths.spelling import as_file, index_key, normalise
from hub.errors import Invalid
from tests.support.paths import overlap
from tests.support.tiers import by_tier

names = st.text("ab*?", min_size=1, max_size=4).filter(lambda name: "**" not in name)
segments = st.one_of(names, st.sampled_from(["a", "b", "ab", "**"]))
plain = st.lists(segments, min_size=1, max_size=3).map("/".join)
braced = st.builds("{}{{{},{}}}{}".format, st.sampled_from(["", "a/", "a"]), plain, plain,
                   st.sampled_from(["", "/b", "/", "b"]))  # fmt: skip
patterns = st.one_of(plain, plain.map("{}/".format), braced)


def key(path):
    return index_key(normalise(path))


def spellings(pattern):
    if match := re.fullmatch(r"(.*){(.*),(.*)}(.*)", pattern):
        return [match[1] + option + match[4] for option in (match[2], match[3])]
    return [pattern]


@cache
def automaton(spelling):
    """Accepts the matching paths, each written with a slash before every segment."""
    parts = (spelling + "**" if spelling.endswith("/") else spelling).split("/")
    regex = "".join(
        "(/[^/]+)*" if part == "**" else "/" + part.replace("*", "[^/]*").replace("?", "[^/]")
        for part in parts
    )
    return greenery.parse(regex).to_fsm() & greenery.parse("(/[^/]+)+").to_fsm()


def is_under_bare_name(name, other):
    return not re.search(r"[*?]|/$", name) and other.startswith(name + "/")


def oracle(one, other):
    return any(
        is_under_bare_name(a, b)
        or is_under_bare_name(b, a)
        or not automaton(a).isdisjoint(automaton(b))
        for a in spellings(one)
        for b in spellings(other)
    )


@settings(max_examples=by_tier(quick=40, full=400))
@given(patterns, patterns)
def test_overlap_is_exact(one, other):
    expected = oracle(one, other)
    assert overlap(key(one), key(other)) == overlap(key(other), key(one)) == expected
    assert expected or not matched([one], [other], glob_covers, wholly=True)


def matched(own, others, relation, wholly):
    matcher = Matcher([*map(key, own)], relation, wholly=wholly)
    list(matcher.compare([*map(key, others)]))
    return {other for other in others if matcher.partners[key(other)]}


@settings(max_examples=by_tier(quick=80, full=400))
@given(st.lists(patterns, max_size=6), st.lists(patterns, max_size=6),
       st.sampled_from(["", "", "a" * 124 + "/", "a" * 200 + "/"]))  # fmt: skip
def test_matching_many_at_once_finds_what_trying_each_pair_does(own, others, folder):
    own, others = [folder + path for path in own], others + [folder + path for path in others]
    expected = {other for other in others if any(overlap(key(one), key(other)) for one in own)}
    assert matched(own, others, globs_overlap, wholly=False) == expected


def test_the_index_finds_exactly_what_overlaps(hub):
    starts = ["", "", "a" * 124 + "/", "a" * 200 + "/", "a/" * 70, "{a,b,c,d,e}" * 2]
    projects = (f"p{number}" for number in range(1000))

    @settings(max_examples=by_tier(quick=8, full=40))
    @given(st.lists(patterns, min_size=1, max_size=12), st.lists(patterns, max_size=8),
           st.sampled_from(starts))  # fmt: skip
    def check(held, wanted, folder):
        project = next(projects)
        leases = hub.boot("rose", project).claim(paths=[folder + path for path in held]).leases
        for path in [folder + path for path in wanted] + wanted[:2]:
            found = {holder.path for holder in hub.api.check(project=project, paths=[path]).holders}
            assert found == {one.path for one in leases if overlap(key(one.path), key(path))}

    check()


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("src/a.py", "./src//x/../A.PY", True),
        ("src/a.py", "src\\a.py", True),
        ("caf\u00e9.md", "cafe\u0301.md", True),
        ("Straße.md", "STRASSE.md", True),
        ("src", "src/a.py", True),
        ("src", "src/*.py", True),
        ("src", "src2/a.py", False),
        ("src/", "src2", False),
        ("src/", "**/*.py", True),
        ("src/a.py", "**/*.md", False),
        ("*", ".env", True),
        ("*.py", "src/a.py", False),
        ("**/a.py", "a.py", True),
        ("a?c", "a/c", False),
        ("aa**", "a", False),
        ("src/*.{py,ts}", "src/a*.t?", True),
        ("{src,lib}/{a,{b,c}}.py", "lib/c.py", True),
        ("app/[id]/page.tsx", "app/i/page.tsx", False),
        ("app/[id]/page.tsx", "app/*/page.tsx", True),
        ("{{cookiecutter.name}}/a,b.py", "cookiecutter.name/*", False),
        ("@port/3000", "@PORT/3000", True),
        ("@port/3000", "@port/30000", False),
        (".", "anything/at/all", True),
        ("*a" * 400 + "*b", "a" * 1000, False),
        ("*a" * 400 + "*b", "*a" * 400 + "*", True),
        ("**/a/" * 150 + "b", "a/" * 400 + "c", False),
    ],
    ids=lambda value: str(value)[:30],
)
def test_known_pairs(one, other, expected):
    assert overlap(key(one), key(other)) == overlap(key(other), key(one)) == expected


@pytest.mark.parametrize(
    ("path", "checkout", "expected"),
    [
        ("/home/dev/shop/src/a.py", "/home/dev/shop/", "src/a.py"),
        ("/home/dev/other/../shop/src/", "/home/dev/shop", "src/"),
        ("c:\\Work\\Shop\\src\\a.py", "C:/work/shop", "src/a.py"),
        ("\\\\?\\C:\\work\\shop\\a.py", "C:\\work\\shop", "a.py"),
        ("\\\\server\\share\\shop\\a.py", "//server/share/shop", "a.py"),
        ("/home/dev/shop", "/home/dev/shop", "**"),
    ],
)
def test_absolute_paths_inside_the_checkout_become_relative(path, checkout, expected):
    assert normalise(path, checkout) == expected


@pytest.mark.parametrize(
    "path",
    ["../a", "a/../../b", "/etc/passwd", "/home/dev/shop2/a", "/home/dev/shop/../x", "D:\\a", "~/a",
     "{a,../b}", "{a,/etc}", "**/../a", "./C:/a", " ", "a\nb", "a" * 1025, "{a,b}" * 9],
    ids=lambda path: repr(path[:20]),
)  # fmt: skip
def test_other_paths_are_errors(path):
    with pytest.raises(Invalid):
        normalise(path, "/home/dev/shop")


@settings(max_examples=by_tier(quick=200, full=1000))
@given(st.text("a./\\*?{},: é", max_size=14))
def test_any_text_is_a_stable_path_or_a_clear_error(text):
    try:
        path = normalise(text, "/a")
    except Invalid:
        return
    assert normalise(path) == path
    assert overlap(key(path), "**")
    assert len(expand_braces(path)) <= 256


@pytest.mark.parametrize(
    "name",
    [
        "{a,b}.py",
        "what?.md",
        "a*b",
        "{a,b}" * 9,
        "{{x},y}",
        "{{x}z,y}",
        "a\nb",
        "..\\x",
        "~/a",
        "C:/a",
        " ",
    ],
)
def test_a_real_file_with_wildcards_in_its_name_can_be_leased(name):
    assert overlap(key(as_file(name)), key(as_file(name)))
    assert not overlap(key(as_file(name)), "a.py")
