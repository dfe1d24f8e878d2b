"""Writes the files that follow from the operations' definitions."""

from pathlib import Path

from hub import app
from scripts.reference import commands_page, operations_page

ROOT = Path(__file__).parent.parent
METHODS = ROOT / "hub/client/methods.py"


def _is_for_programs(module: str) -> bool:
    return module.startswith("hub.") and not module.startswith("hub.chats.events.")


def client_methods() -> str:
    own = sorted(
        (o for o in app.OPERATIONS.values() if _is_for_programs(o.module)), key=lambda o: o.name
    )
    imports = sorted({f"import {operation.module}" for operation in own})
    lines = [
        '"""One method for each operation. Written by `make generate`."""',
        "",
        *imports,
        "from hub.client.binding import Method",
        "",
        "",
        "class Methods:",
        *(f"    {o.name} = Method({o.module}.{o.name})" for o in own),
    ]
    return "\n".join(lines) + "\n"


def generated() -> dict[Path, str]:
    return {
        METHODS: client_methods(),
        ROOT / "docs/operations.md": operations_page(),
        ROOT / "docs/commands.md": commands_page(),
    }


if __name__ == "__main__":
    METHODS.write_text(client_methods(), encoding="utf-8")  # The commands import it.
    for path, content in generated().items():
        path.write_text(content, encoding="utf-8")
