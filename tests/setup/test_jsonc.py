import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.setup import jsonc
from tests.support.tiers import by_tier

TRICKY_TEXT = st.text(alphabet='ab/*,"\\{}[]: \né東', max_size=6)
GAPS = st.sampled_from(["", " ", "\n", "\n\t", "\r\n  ", ' /* a, "} */ ', " // it's ], \"\n"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TRICKY_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TRICKY_TEXT, inner, max_size=3),
    max_leaves=6,
)
OBJECTS = st.dictionaries(TRICKY_TEXT, VALUES, min_size=1, max_size=4)
seeded = settings(derandomize=True, deadline=None, max_examples=by_tier(quick=30, full=150))


def typed(value, draw):
    """Write a value as a person might: any spacing, comments anywhere, a trailing comma."""
    if isinstance(value, dict):
        items = [f"{json.dumps(key)}{draw(GAPS)}:{typed(value[key], draw)}" for key in value]
        items = [draw(GAPS) + item for item in items]
    elif isinstance(value, list):
        items = [typed(item, draw) for item in value]
    else:
        return draw(GAPS) + json.dumps(value) + draw(GAPS)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    comma = draw(st.sampled_from(["", ","])) if items else ""
    return f"{draw(GAPS)}{opening}{','.join(items)}{comma}{draw(GAPS)}{closing}{draw(GAPS)}"


def squeezed(text):
    return "".join(text.split())


@seeded
@given(OBJECTS, VALUES, st.data())
def test_a_value_is_added_and_removed_with_nothing_else_changed(document, value, data):
    text = typed(document, data.draw)

    added = jsonc.put(text, ["servers", "baton"], value)

    assert jsonc.loads(added) == document | {"servers": {"baton": value}}
    assert squeezed(jsonc.delete(added, ["servers", "baton"])) == squeezed(text)


@seeded
@given(OBJECTS, VALUES, st.data())
def test_any_member_can_be_replaced_or_removed(document, value, data):
    text = typed(document, data.draw)
    key = data.draw(st.sampled_from(sorted(document)))

    assert jsonc.loads(jsonc.put(text, [key], value)) == document | {key: value}
    del document[key]
    assert jsonc.loads(jsonc.delete(text, [key])) == document


@seeded
@given(OBJECTS, st.sampled_from([None, 2, 4, "\t"]))
def test_plain_json_stays_as_its_own_writer_would_lay_it_out(document, indent):
    text = json.dumps(document, indent=indent, ensure_ascii=False)

    added = jsonc.put(text, ["hooks", "Stop", 0], {"type": "command"})

    expected = document | {"hooks": {"Stop": [{"type": "command"}]}}
    assert added == json.dumps(expected, indent=indent, ensure_ascii=False)
    assert jsonc.delete(added, ["hooks", "Stop", 0]) == text


def test_a_comment_stays_on_the_line_that_it_describes():
    text = '{\n  "theme": "dark" // easier to read\n}'

    assert jsonc.put(text, ["a"], 1) == '{\n  "theme": "dark", // easier to read\n  "a": 1\n}'


def test_a_container_that_still_holds_a_comment_is_kept():
    text = '{"servers": {\n  // none yet\n}}'

    assert jsonc.delete(jsonc.put(text, ["servers", "baton"], 1), ["servers", "baton"]) == text


def test_of_two_equal_keys_the_one_that_counts_is_edited():
    assert jsonc.put('{"a": 1, "a": 2}', ["a"], 3) == '{"a": 1, "a": 3}'


@pytest.mark.parametrize("text", ['{"a": 1', '{"a": 1} /* open', '{"a": 1,,}', "{'a': 1}"])
def test_malformed_text_is_refused(text):
    with pytest.raises(json.JSONDecodeError):
        jsonc.loads(text)
