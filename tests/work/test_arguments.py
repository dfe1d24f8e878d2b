"""A wrong argument is explained in plain words."""

from typing import Annotated

import pytest

from hub.engine.arguments import parse
from hub.engine.request import Request, doc
from hub.errors import Invalid


class Sample(Request):
    wait: Annotated[float, doc("Seconds to wait", ge=0, le=50)] | None = None
    count: int = 0
    sure: bool = False
    to: Annotated[str, doc("An agent", max_length=3)] = ""
    paths: Annotated[list[str], doc("Files", min_length=1, max_length=2)] = []


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"wait": "soon"}, "`wait`: must be a number, not text. Seconds to wait."),
        ({"wait": 51}, "`wait`: must be at most 50. Seconds to wait."),
        ({"count": 1.5}, "`count`: must be a whole number, not a fraction."),
        ({"sure": "maybe"}, "`sure`: must be true or false, not text."),
        ({"to": ["a"]}, "`to`: must be text, not a list. An agent."),
        ({"to": "rose"}, "`to`: must have at most 3 characters. An agent."),
        ({"paths": []}, "`paths`: must not be empty. Files."),
        ({"paths": ["a", "b", "c"]}, "`paths`: must have at most 2 items. Files."),
        ({"paths": [{}]}, "`paths[0]`: must be text, not an object."),
    ],
)
def test_an_error_names_no_python_type(sent, message):
    with pytest.raises(Invalid) as raised:
        parse(Sample, sent)
    assert raised.value.message == message
