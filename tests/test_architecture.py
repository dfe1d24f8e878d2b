"""What import-linter cannot check of how the program is put together."""

import ast
import graphlib
import importlib
import re
from pathlib import Path

import grimp
import pytest

from hub import app
from hub.cli.main import load
from hub.cli.table import COMMANDS
from hub.engine.operation import Operation, by_name
from hub.ledger.change import Change, Table, register
from hub.storage.sql import Queries

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("hub", "adapters", cache_dir=None)


@pytest.fixture(scope="module")
def modules(graph):
    return [importlib.import_module(name) for name in sorted(graph.modules - {"hub.__main__"})]


def test_no_files_import_each_other_in_a_cycle(graph):
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)


def test_the_assembly_lists_every_operation_change_and_table(modules):
    defined = [value for module in modules for value in vars(module).values()]
    # Soul's tools are served at their own address, and not by name.
    operations = {
        value
        for value in defined
        if isinstance(value, Operation) and not value.module.startswith("adapters.soul")
    }
    changes = {
        value
        for value in defined
        if isinstance(value, type) and issubclass(value, Change) and "kind" in vars(value)
    }
    assert operations == set(app.OPERATIONS.values())
    assert {change.kind for change in changes - set(app.CHANGES)} == {"damaged"}
    tables = {value.name for value in defined if isinstance(value, Table)}
    assert tables == {table.name for table in app.TABLES}


def test_a_name_that_is_used_twice_is_an_error():
    class Impostor(Change):
        kind = "lease.granted"

    with pytest.raises(ValueError, match="both define claim"):
        by_name([*app.OPERATIONS.values(), app.OPERATIONS["claim"]])
    app.register_ledger()
    with pytest.raises(ValueError, match=r"kind lease\.granted"):
        register([Impostor], [])
    with pytest.raises(ValueError, match="name leases"):
        register([], [Table("leases", key=())])


def test_every_command_loads_and_is_listed_once():
    listed = re.findall(r'^ {8}"([\w -]+)":', (ROOT / "hub/cli/table.py").read_text(), re.M)
    assert listed == list(COMMANDS)
    assert all(load(place).callback for place in COMMANDS.values())


def test_every_query_that_is_named_exists_and_every_query_is_used(modules):
    used, files = set(), set()
    for module in modules:
        for node in ast.walk(ast.parse(Path(module.__file__).read_text())):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value).endswith("SQL"):
                queries = eval(ast.unparse(node.value), vars(module))
                assert isinstance(queries, Queries)
                assert getattr(queries, node.attr), f"{module.__name__}:{node.lineno}"
                used.add((queries.file, node.attr))
                files.add(queries.file)
    everywhere = {file for top in ("hub", "adapters") for file in (ROOT / top).rglob("*.sql")}
    assert files == {file for file in everywhere if file.parent.name != "migrations"}
    for file in files:
        source = file.read_text()
        unpasted = {
            name for name in re.findall(r"^-- (\w+):", source, re.M) if f"{{{name}}}" not in source
        }
        assert {name for name in unpasted if (file, name) not in used} == set(), file
