"""The functions and the stubs keep in step with the command and the native module."""

import ast
import inspect
import re
import runpy
from pathlib import Path

import pytest
from support import PROGRAM, ROOT, command

import ttt_lab as lab
from ttt_lab import _jobs, _native

# These talk to a person, an engine's host or a shell.
NO_JOBS = {"play", "engine", "completions", "man", "help"}
COMMANDS = set(re.findall(r"^  (\w+)  ", command("--help").stdout, re.MULTILINE))


def test_the_functions_are_those_that_the_requests_declare():
    source = runpy.run_path(str(ROOT / "python/tools/write_jobs.py"))["source"](PROGRAM)
    assert Path(_jobs.__file__).read_text() == source, "run python/tools/write_jobs.py"


@pytest.mark.parametrize("name", sorted(COMMANDS - NO_JOBS))
def test_a_functions_keywords_are_its_commands_flags(name):
    text, function = command(f"{name} --help").stdout.split("\nExample")[0], getattr(lab, name)
    flags = re.findall(r"^ {2,6}(?:-\w, )?--([\w-]+)", text, re.MULTILINE)
    flags += re.findall(r"\[alias(?:es)?:\s+--([\w-]+)", text)
    expected = {flag.replace("-", "_") for flag in flags} - {"help", "format", "decimal_comma"}
    parameters = inspect.signature(function).parameters
    operands = len(re.findall(r"^  [<\[][A-Z]", text, re.MULTILINE))
    keywords = {keyword.rstrip("_") for keyword in list(parameters)[operands:]}
    assert keywords - {"decimal_comma"} == expected
    assert all(f" {keyword}: " in function.__doc__ for keyword in parameters)


def test_the_stubs_have_the_native_modules_names_and_parameters():
    def compare(body, native):
        defined = {node.name: node for node in body if hasattr(node, "name")}
        public = {name for name in vars(native) if not name.startswith("__")}
        assert public - {"VERSION"} == set(defined) - {"__new__"}
        for name, node in defined.items():
            own = native if name == "__new__" else getattr(native, name)
            if isinstance(node, ast.ClassDef):
                compare(node.body, own)
            elif callable(own):
                stated = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
                found = [word for word in inspect.signature(own).parameters if word != "self"]
                assert [one.arg for one in stated if one.arg not in ("self", "cls")] == found
            else:
                assert ast.unparse(node.decorator_list[0]) == "property"

    package = Path(lab.__file__).parent
    compare(ast.parse((package / "_native.pyi").read_text()).body, _native)
    assert (package / "py.typed").exists()


def test_importing_everything_hides_no_built_in():
    names = {}
    exec("from ttt_lab import *", names)
    assert {"tournament", "Game"} <= set(names) and not {"list", "eval"} & set(names)


def test_the_package_has_the_programs_version():
    assert command("--version").stdout == f"ttt-lab {lab.__version__}\n"
