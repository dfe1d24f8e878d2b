"""Makes a command of an operation."""

from typing import Any, TypeVar

import click
import msgspec

from hub.cli.context import Here, json_option, project_option, session_option
from hub.cli.output import say_json, show_result
from hub.engine.arguments import Argument, arguments_of
from hub.engine.operation import AnyOperation, Operation
from hub.engine.request import ForProject, InProject, InSession
from hub.engine.result import Result
from hub.errors import Invalid

R = TypeVar("R", bound=Result)

_TYPES = {"integer": click.INT, "number": click.FLOAT}


def command_for(operation: AnyOperation) -> click.Command:
    request = operation.request
    arguments = {argument.name: argument for argument in arguments_of(request)}

    def run(as_json: bool, words: tuple[str, ...] = (), **options: Any) -> None:
        here = Here(options.pop("project", None), options.pop("session", None))
        sent = {name: value for name, value in options.items() if value not in (None, ())}
        _take_words(operation, arguments, list(words), sent)
        for name, value in sent.items():
            if arguments[name].paths:
                is_list = arguments[name].type == "array"
                sent[name] = [*map(here.relative, value)] if is_list else here.relative(value)
        result = send(here, operation, sent)
        report = say_json if as_json else show_result
        report(result)
        if result.refused():
            raise SystemExit(1)

    decorate: list[Any] = [json_option]
    if issubclass(request, InSession | InProject | ForProject):
        decorate.append(project_option)
        decorate += [session_option] if "session" in arguments else []
    own = [a for a in arguments.values() if a.name not in ("project", "session")]
    decorate += [_option(a, a.name in operation.positional) for a in reversed(own)]
    if operation.positional:
        usage = " ".join(_usage(arguments[name]) for name in operation.positional)
        decorate.append(click.argument("words", nargs=-1, metavar=usage))
    for decorator in decorate:
        run = decorator(run)
    return click.command(operation.name, help=operation.description)(run)


def send(here: Here, operation: Operation[..., R], sent: dict[str, Any]) -> R:
    """Fill in the project or session, and call. Repeating a command is as safe as for models."""

    def post(**scope: Any) -> R:
        body = here.connection.post(operation.name, scope | sent, exact=False)
        return msgspec.json.decode(body, type=operation.result)

    request = operation.request
    if issubclass(request, ForProject):
        place = here.place() if "checkout" in request.__struct_fields__ else {}
        return post(project=here.project, session=here.named_session, **place)
    if issubclass(request, InSession):
        return post(session=here.session())
    if not issubclass(request, InProject):
        return post()
    if here.named_session:
        return post(session=here.named_session, project=here.named_project)
    try:
        # Looking starts no session, and keeps none alive; only `check` must know its own leases.
        own = here.session(create=False) if operation.name == "check" else ""
        return post(session=own, project=here.project)
    except Invalid as error:
        if error.code != "session_required":
            raise
    return post(session=here.session())


def _take_words(
    operation: AnyOperation, arguments: dict[str, Argument], words: list[str], sent: dict[str, Any]
) -> None:
    """Positional words fill the positional arguments that no option named; the last takes all."""
    unnamed = [arguments[name] for name in operation.positional if name not in sent]
    for argument in unnamed:
        if words and argument is unnamed[-1]:
            sent[argument.name] = words if argument.type == "array" else " ".join(words)
            words = []
        elif words:
            sent[argument.name] = words.pop(0)
        elif "list" in argument.choices:
            sent[argument.name] = "list"
        elif argument.required:
            raise click.UsageError(f"Missing {_usage(argument)}. {argument.description}.")
    if words:
        raise click.UsageError(f"Unexpected argument {words[0]!r}.")


def _usage(argument: Argument) -> str:
    repeats = "..." if argument.type == "array" else ""
    word = "|".join(argument.choices) or argument.name.upper() + repeats
    return word if argument.required else f"[{word}]"


def _option(argument: Argument, is_positional: bool) -> Any:
    flag = "--" + argument.name.replace("_", "-")
    default = f" [default: {argument.default}]" if argument.default else ""
    shape: dict[str, Any] = {"help": f"{argument.description}.{default}", "hidden": is_positional}
    if argument.type == "boolean":
        spelled = f"{flag}/--no-{flag[2:]}" if argument.default else flag
        return click.option(spelled, argument.name, is_flag=True, default=None, **shape)
    if argument.type == "array":
        shape["help"] += " May be repeated."
        spellings = dict.fromkeys([flag.removesuffix("s"), flag])
        return click.option(*spellings, argument.name, multiple=True, **shape)
    choice = click.Choice(argument.choices, case_sensitive=False) if argument.choices else None
    kind = choice or _TYPES.get(argument.type, click.STRING)
    required = argument.required and not is_positional
    return click.option(flag, argument.name, type=kind, required=required, **shape)
