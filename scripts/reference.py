"""The reference pages, from the operations' definitions and the commands."""

from collections.abc import Iterator

import click
from msgspec import inspect

from hub import app
from hub.cli.main import baton
from hub.cli.table import COMMANDS
from hub.engine.arguments import Argument, arguments_of
from hub.engine.operation import AnyOperation

_NOTE = "<!-- Written by `make generate`. -->"


def _shape(shape: inspect.Type, depth: int = 0) -> str:
    """A result's fields, as in `leases[{path, token}]`."""
    if isinstance(shape, inspect.Metadata):
        return _shape(shape.type, depth)
    if isinstance(shape, inspect.UnionType):
        return max((_shape(option, depth) for option in shape.types), key=len)
    if isinstance(shape, inspect.ListType):
        return f"[{_shape(shape.item_type, depth)}]"
    if isinstance(shape, inspect.StructType) and depth < 2:
        fields = (f for f in shape.fields if f.name != "notices")
        return "{" + ", ".join(f.encode_name + _shape(f.type, depth + 1) for f in fields) + "}"
    return ""


def _row(argument: Argument) -> str:
    kind = ", ".join(f"`{choice}`" for choice in argument.choices) or argument.type
    kind += f" of {argument.item_type}" if argument.item_type else ""
    default = f"`{argument.default}`" if argument.default else ""
    need = "required" if argument.required else default
    return f"| `{argument.name}` | {kind} | {need} | {argument.description.replace('|', '/')} |"


def _is_command_of(operation: AnyOperation, name: str) -> bool:
    """It is made from the operation, or written by hand under the operation's name."""
    return name == operation.name or COMMANDS[name] == f"{operation.module}:{operation.name}"


def _operation(operation: AnyOperation) -> Iterator[str]:
    ways = [f"`POST /api/{operation.name}`"]
    ways += [f"`baton {name}`" for name in COMMANDS if _is_command_of(operation, name)]
    yield f"### {operation.name}\n\n{operation.description}\n"
    yield f"{', '.join(ways)}. Least role: {operation.role}.\n"
    if arguments := arguments_of(operation.request):
        yield "| Argument | Type | Default | Meaning |\n|---|---|---|---|"
        yield from map(_row, arguments)
        yield ""
    yield f"Result: `{_shape(inspect.type_info(operation.result))}`\n"


def operations_page() -> str:
    public = [o for o in app.OPERATIONS.values() if not o.module.startswith("hub.chats.events.")]
    every = sorted(public, key=lambda operation: operation.name)
    lines = [
        f"# Operations\n\n{_NOTE}\n",
        "Every result also has `notices`. [Interfaces](interfaces.md) says how to call these.\n",
        "The routes that only `baton-hook` calls are left out, and may change in any release.\n",
        "## MCP tools\n",
        *(line for operation in every if operation.tool for line in _operation(operation)),
        "## For people, programs and adapters\n",
        *(line for operation in every if not operation.tool for line in _operation(operation)),
    ]
    return "\n".join(lines)


def _commands(group: click.Group, context: click.Context) -> Iterator[str]:
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        assert command is not None
        below = click.Context(command, context, name)
        if isinstance(command, click.Group):
            yield from _commands(command, below)
        elif not command.hidden:
            yield f"## {below.command_path}\n\n```text\n{command.get_help(below)}\n```\n"


def commands_page() -> str:
    root = baton()
    context = click.Context(root, info_name="baton", terminal_width=100, help_option_names=[])
    return "\n".join([f"# Commands\n\n{_NOTE}\n", *_commands(root, context)])
