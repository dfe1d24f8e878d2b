"""Descriptions that follow from the operations must not drift from them."""

import subprocess
import sys

import jsonschema
import pytest

from hub import app
from scripts.generate import generated


@pytest.mark.parametrize("path", generated(), ids=lambda path: path.name)
def test_generated_files_are_current(path):
    assert path.read_text(encoding="utf-8") == generated()[path], "run `make generate`"


def test_openapi_describes_every_operation_and_its_real_result(lite_hub):
    with lite_hub.http() as http:
        described = http.get("/openapi.json").json()
    assert set(described["paths"]) == {f"/api/{name}" for name in [*app.OPERATIONS, "events"]}
    rose, kai = lite_hub.boot("rose"), lite_hub.boot("kai")
    rose.claim(paths=["a.py"])
    response = described["paths"]["/api/claim"]["post"]["responses"]["200"]
    schema = response["content"]["application/json"]["schema"] | described
    jsonschema.validate(kai.claim(paths=["a.py"]), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"granted": "no"}, schema)


@pytest.mark.parametrize("command", ["claim", "status", "todo", "handoff", "remember", "recall"])
def test_everyday_commands_import_nothing_heavy(command):
    code = f"""if True:
        import sys
        from hub.cli import main, table
        main.load(table.COMMANDS[{command!r}])
        print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = "asyncio mcp starlette numpy rich httpx2 sqlite3 cryptography textual pydantic hub.app"
    assert not set(loaded) & set(heavy.split())
