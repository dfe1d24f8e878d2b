"""Turns what a sloppy caller sent into a valid, redacted request."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect

from hub.base.redaction.masking import redact
from hub.engine.request import MAX_TEXT_BYTES, Request
from hub.errors import Invalid, TooLarge

Q = TypeVar("Q", bound=Request)

_JSON_TYPES: dict[type[inspect.Type], str] = {
    inspect.StrType: "string",
    inspect.LiteralType: "string",
    inspect.IntType: "integer",
    inspect.FloatType: "number",
    inspect.BoolType: "boolean",
    inspect.ListType: "array",
}
_PLAIN = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
}
_BOUNDS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than"}


class Argument(Struct, kw_only=True):
    """One field of a request, as every interface needs to know it."""

    name: str
    type: str
    item_type: str
    choices: tuple[str, ...]
    required: bool
    default: Any
    description: str = ""
    hint: bool = False
    hidden: bool = False
    paths: bool = False
    verbatim: bool = False


@cache
def arguments_of(request: type[Request]) -> list[Argument]:
    """The request's arguments, with the session and project first."""
    described = inspect.type_info(request)
    assert isinstance(described, inspect.StructType)
    found = [_describe(field) for field in described.fields]
    return sorted(found, key=lambda a: (not a.required, a.name not in ("session", "project")))


def _describe(field: inspect.Field) -> Argument:
    shape, meta = _unwrap(field.type)
    item = _unwrap(shape.item_type)[0] if isinstance(shape, inspect.ListType) else None
    values = shape.values if isinstance(shape, inspect.LiteralType) else ()
    return Argument(
        name=field.encode_name,
        type=_JSON_TYPES.get(type(shape), "object"),
        item_type=_JSON_TYPES.get(type(item), "object") if item else "",
        choices=tuple(str(value) for value in values if value),
        required=field.required,
        default=None if field.default is msgspec.NODEFAULT else field.default,
        **meta,
    )


def _unwrap(shape: inspect.Type) -> tuple[inspect.Type, dict[str, Any]]:
    """The type inside `Annotated` and `| None`, and what `doc` said of it."""
    if isinstance(shape, inspect.Metadata):
        inner, meta = _unwrap(shape.type)
        return inner, meta | (shape.extra_json_schema or {}) | (shape.extra or {})
    if isinstance(shape, inspect.UnionType):
        return _unwrap(next(t for t in shape.types if not isinstance(t, inspect.NoneType)))
    return shape, {}


def parse(request: type[Q], sent: Mapping[str, Any]) -> Q:
    """Unknown arguments are ignored, and null or empty optional ones count as absent."""
    values = {}
    try:
        for argument in arguments_of(request):
            value = sent.get(argument.name)
            if value is None or (value == "" and not argument.required):
                if argument.required:
                    about = argument.description or argument.type
                    raise Invalid(f"`{argument.name}` is required. {about}.", "missing_argument")
                continue
            value = _coerce(argument, value)
            values[argument.name] = _clean(argument.name, value, argument.verbatim)
        return msgspec.convert(values, request, strict=False)
    except msgspec.ValidationError as error:
        raise Invalid(_explain(error, request)) from None
    except RecursionError:
        raise Invalid("The arguments are nested too deeply.") from None


def _coerce(argument: Argument, value: Any) -> Any:
    if argument.type == "array":
        if isinstance(value, str):
            value = _as_list(value)
        if argument.item_type == "string":
            return [_as_text(item) for item in (value if isinstance(value, list) else [value])]
    elif argument.choices and isinstance(value, str):
        spelled = re.sub("[ -]", "_", value.strip().lower())
        return next((choice for choice in argument.choices if choice.lower() == spelled), value)
    elif argument.type == "string":
        return _as_text(value)
    return value


def _as_list(text: str) -> list[Any]:
    if re.fullmatch(r"\[ *'[^'\\]*'(?: *, *'[^'\\]*')* *\]", text):  # As Python prints one.
        return text.split("'")[1::2]
    try:
        return msgspec.json.decode(text, type=list[str | dict[str, Any]])
    except (msgspec.DecodeError, UnicodeError):
        return [text] if text else []  # Such as the path `[id]/page.tsx`.


def _as_text(value: Any) -> Any:
    return str(value) if type(value) in (int, float) else value


def _clean(name: str, value: Any, verbatim: bool) -> Any:
    if isinstance(value, str):
        return _clean_text(name, value, verbatim)
    if isinstance(value, list):
        return [_clean(name, item, verbatim) for item in value]
    if isinstance(value, dict):
        return {_clean(name, k, verbatim): _clean(name, v, verbatim) for k, v in value.items()}
    if type(value) is int and abs(value) >= 2**53:
        raise Invalid(f"`{name}` has a number that is too large.")
    return value


def _clean_text(name: str, text: str, verbatim: bool) -> str:
    try:
        size = len(text.encode())
    except UnicodeError:
        raise Invalid(f"`{name}` is not valid Unicode: it has a lone surrogate.") from None
    if "\0" in text:
        raise Invalid(f"`{name}` contains a NUL character. Send text, not binary data.")
    if verbatim:
        return text
    if size > MAX_TEXT_BYTES:
        raise TooLarge(f"`{name}` is {size:,} bytes, and one text may be 64 KiB. Shorten it.")
    return redact(text)


def _explain(error: msgspec.ValidationError, request: type[Request]) -> str:
    problem, _, place = str(error).partition(" - at `$.")
    name = place.rstrip("`")
    argument = next((a for a in arguments_of(request) if a.name == name), None)
    if argument and argument.choices:
        return f"`{name}` must be one of {', '.join(argument.choices)}."
    if not name:
        return f"{problem[:300]}."
    expected = re.fullmatch(r"Expected `([^`]+)`(.*)", problem)
    if expected is None:
        return f"`{name}`: {problem[0].lower()}{problem[1:300]}."
    about = f" {argument.description}." if argument and argument.description else ""
    return f"`{name}`: must {_requirement(*expected.groups())}.{about}"


def _requirement(types: str, rest: str) -> str:
    """Says in plain words what msgspec says as "Expected `types`rest"."""
    wanted = " or ".join(_PLAIN.get(each, each) for each in types.split(" | ") if each != "null")
    if got := re.fullmatch(r", got `(\w+)`", rest):
        given = "a fraction" if (wanted, got[1]) == (_PLAIN["int"], "float") else got[1]
        return f"be {wanted}, not {_PLAIN.get(given, given)}"
    if rest == " of length >= 1":
        return "not be empty"
    if length := re.fullmatch(r" of length ([<>]=) (\d+)", rest):
        unit = "characters" if types == "str" else "items"
        return f"have {_BOUNDS[length[1]]} {length[2]} {unit}"
    if bound := re.fullmatch(r" ([<>]=?) (\S+)", rest):
        return f"be {_BOUNDS[bound[1]]} {bound[2].removesuffix('.0')}"
    return f"be {wanted}{rest[:300].replace(' matching regex ', ' that matches ')}"
