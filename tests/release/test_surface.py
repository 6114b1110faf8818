"""The product has exactly the public surface that surface.yaml lists."""

import os
import re
import shutil
from pathlib import Path
from typing import get_type_hints

import pytest
import yaml

import tieout
from tests.release.facts import flattened, named, of_command, of_schema, of_signature, of_value
from tieout.cli.arguments import COMMANDS
from tieout.cli.exits import Exit

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
SURFACE = yaml.safe_load((HERE / "surface.yaml").read_text("utf-8"))
SAMPLES = HERE / "samples/0.1.0"


def assert_listed(facts, *section):
    listed = {fact[len(section) :] for fact in flattened(SURFACE) if fact[: len(section)] == section}
    gone, new = (sorted(map(" ".join, each)) for each in (listed - set(facts), set(facts) - listed))
    assert not gone, f"Programs rely on these parts of {section}, so they have to stay: {gone}"
    assert not new, f"To make these public for ever, list them in surface.yaml under {section}: {new}"


def test_commands_and_their_flags():
    assert_listed(flattened({command: of_command(command) for command in COMMANDS}), "commands")


def test_exit_codes():
    assert_listed({(str(code.value), code.name.lower()) for code in Exit}, "exit codes")


def test_variables(monkeypatch):
    from tieout.briefs.sources import Sources
    from tieout.credit.desk import credit_options

    folders = ("blocks", "cli", "flows", "tasks", "tieout", "ui")
    source = "".join(path.read_text("utf-8") for each in folders for path in (ROOT / each).rglob("*.py"))
    spelled = re.findall(r'\b(?:setting\(|chosen\(arguments, )"(\w+)"\)', source)
    read, get = [f"TIEOUT_{name.upper()}" for name in spelled], os.environ.get
    # These two work their variables' names out.
    with monkeypatch.context() as patch:
        patch.setattr(os.environ, "get", lambda name, default=None: read.append(name) or get(name, default))
        credit_options()
        Sources.from_settings()
    assert_listed({(name,) for name in read if name.startswith("TIEOUT_")}, "variables")


def test_python_names():
    exported = {name: named(f"{name}.__all__") for name in ("tieout", "tieout.flows")}
    errors = {name: kind for name, kind in vars(named("tieout.errors")).items() if isinstance(kind, type)}
    assert all(issubclass(kind, errors["TieoutError"]) for kind in errors.values())
    assert_listed(flattened(exported | {"tieout.errors": list(errors)}), "python", "names")


def test_python_signatures():
    from tieout.flows import credit_chat

    methods = ("register_responder", "query", "query_all", "get_log_formatted", "clear")
    functions = {
        **{name: named(name) for name in SURFACE["python"]["signatures"] if name.startswith("tieout.")},
        **{f"bus.{name}": getattr(tieout.AgentBus(), name) for name in methods},
        "chat.process_message": credit_chat().process_message,
    }
    found = {name: of_signature(getattr(each, "fn", each)) for name, each in functions.items()}
    assert_listed(flattened(found), "python", "signatures")


def test_python_results(tmp_path):
    from tieout.errors import TieoutError
    from tieout.flows import credit_chat

    shutil.copytree(SAMPLES / "home", tmp_path / "home")
    chat = credit_chat(next((SAMPLES / "home/deals").iterdir()).name)
    results = {
        "report": tieout.check("", {}),
        "bus": tieout.AgentBus(),
        "AgentMessage": tieout.AgentMessage(from_agent="A", to_agent="B", query="Q", response="R"),
        "TieoutError": TieoutError("problem", "fix"),
        "chat": chat,
        "SectionDraft": chat.context["drafts"]["Summary"],
    }
    promised = SURFACE["python"]["attributes"]
    had = {
        name: [each for each in promised[name].split() if hasattr(results[name], each)] for name in results
    }
    assert_listed(flattened(had), "python", "attributes")
    keys = {"chat.context": chat.context, "chat.process_message": chat.process_message("", {"a.md": "Text"})}
    assert_listed(flattened({name: list(each) for name, each in keys.items()}), "python", "keys")


def test_the_forms_of_the_deployments():
    entrypoints = {
        each["entrypoint"] for each in yaml.safe_load((ROOT / "prefect.yaml").read_text())["deployments"]
    }
    flows = {f"{entrypoint} as {named(entrypoint).name}": named(entrypoint) for entrypoint in entrypoints}
    forms = {name: flow.parameters.model_dump_for_openapi() for name, flow in flows.items()}
    assert_listed({(name, *fact[1:]) for name in forms for fact in of_schema(forms[name])}, "flows")


def test_the_fields_of_blocks_and_of_the_files_that_people_write():
    from prefect.blocks.core import Block

    from tieout import blocks
    from tieout.strategy.personas import Persona
    from tieout.watchlist import Entry

    kinds = [each for each in vars(blocks).values() if isinstance(each, type) and issubclass(each, Block)]
    fields = {kind.get_block_type_slug(): list(kind.model_fields) for kind in kinds}
    assert_listed(flattened(fields), "blocks")
    files = {"personas": list(Persona.model_fields), "watchlist": list(Entry.model_fields)}
    assert_listed(flattened(files), "files")


@pytest.mark.parametrize(
    ("command", "flow"),
    [
        ("moves", "tieout.flows.strategy_moves"),
        ("pack", "tieout.flows.credit_pack"),
        ("digest", "tieout.flows.digest.watchlist_digest"),
    ],
)
def test_the_records_that_flows_return_and_commands_print(command, flow):
    record = get_type_hints(named(flow).fn)["return"]
    assert_listed(set(of_schema(record.model_json_schema(mode="serialization"))), "json", command)


def test_what_check_prints(printed):
    schema = type(tieout.check("", {})).model_json_schema(mode="serialization")
    record = printed("check", SAMPLES / "typed/news.md", "--source", SAMPLES / "typed/teaser.md")
    assert_listed({*of_schema(schema), *of_value(record)}, "json", "check")


def test_what_search_prints(printed, encoder_weights):
    record = printed("search", "tenor", "--guidelines", SAMPLES / "typed/policy.pdf")
    assert_listed(set(of_value(record)), "json", "search")


def test_what_ask_prints(printed, model, prefect_server):
    record = printed("ask", "KSTL", "m1", "Why?", "--out", SAMPLES / "artifacts")
    assert_listed(set(of_value(record)), "json", "ask")


def test_what_brief_prints(printed, model, prefect_server):
    assert_listed(set(of_value(printed("brief", "KSTL", "--feeds", "sec"))), "json", "brief")


def test_what_moves_prints_for_a_ticker_that_could_not_be_run(printed, model, prefect_server):
    record = printed("moves", "KSTL", "MSFT", "--as-of", "2020-01-01", exits=1)
    assert_listed(set(of_value(record)), "json", "moves, not run")
