import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.replies import NAMES
from tieout.errors import InputError
from tieout.prompts import DEFAULT_PERSONAS
from tieout.strategy.personas import Persona, load_personas

YAML = """# ours
- name: Café Owner
  system_prompt: Count the cups.
- id: 7
  name: Judge
  system_prompt: Weigh it.
"""
LISTED = [
    {"name": "Café Owner", "system_prompt": "Count the cups.", "id": None},
    {"id": "7", "name": "Judge", "system_prompt": "Weigh it."},
]


def load(tmp_path, data):
    path = tmp_path / "personas.yaml"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return load_personas(path)


def test_the_default_personas_name_nobody_but_themselves():
    personas = load_personas(DEFAULT_PERSONAS)
    assert [(p.id, p.name) for p in personas] == [(f"analyst_{n}", name) for n, name in enumerate(NAMES, 1)]
    assert not any(name in persona.system_prompt for name in NAMES for persona in personas)


@pytest.mark.parametrize(
    "data",
    [
        YAML,
        YAML.replace("\n", "\r\n").encode("utf-8-sig"),
        YAML.encode("utf-16"),
        YAML.encode("cp1252"),
        f"personas:\n{YAML}",
        json.dumps(LISTED, indent="\t"),
        YAML.replace("name", "Name").replace("system_prompt", "System prompt"),
    ],
    ids=[
        *("clean", "notepad", "utf-16", "cp1252", "under a key", "json with tabs"),
        "capitals",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_personas(tmp_path, data):
    assert load(tmp_path, data) == (
        Persona(id="analyst_1", name="Café Owner", system_prompt="Count the cups."),
        Persona(id="7", name="Judge", system_prompt="Weigh it."),
    )


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "lists no personas"),
        ("name: Solo", "not a list"),
        ("- just a name", "persona 1 has no fields"),
        ("- name: A\n  system_prompt: [", "on line 2"),
        ("- name: A\n  prompt: B", "system_prompt is missing; prompt is not a field"),
        ("- name: A\n  system_prompt: ' '", "system_prompt is blank"),
        ("- {name: A, system_prompt: B}\n- {name: A, system_prompt: C}", "2 personas with the name 'A'"),
        ("- {id: analyst_2, name: A, system_prompt: B}\n- {name: C, system_prompt: D}", "the id 'analyst_2'"),
        ("- !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("- name: A\n  system_prompt: B\n  name: C\n  system_prompt: D", "line 3: name is set twice"),
        ("- name: A\n  system_prompt: You are the #1 analyst.", "line 2: # starts a comment"),
        ("- name: A\n  system_prompt: Ask: why?", "quotes around text that holds a colon"),
        ("- name: A\n  system_prompt: B\n  themes: debt", "themes must be a list"),
        ("#" * 1_000_001, "over 1 MB"),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_file_is_named_with_its_fault(tmp_path, text, says):
    with pytest.raises(InputError, match=says) as raised:
        load(tmp_path, text)
    assert "personas.yaml" in raised.value.problem


def test_a_sound_prompt_is_kept_to_the_letter(tmp_path):
    prompt = "Ask:\n– “why”, and\n\tsay: “so”\n// done\n"
    indented = "".join(f"    {line}\n" for line in prompt.splitlines())
    [persona] = load(tmp_path, f"- name: No\n  system_prompt: |\n{indented}")
    assert (persona.name, persona.system_prompt) == ("No", prompt)


PIECES = [
    "- ",
    "name: ",
    "system_prompt: ",
    "themes: ",
    "\n  ",
    "!!int ",
    "<<: ",
    r"\ud800",
    *'A\n\t"“”#[]{}&*?,',
]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_text_gives_personas_or_a_plain_refusal(tmp_path_factory, text):
    with suppress(InputError):
        assert load(tmp_path_factory.getbasetemp(), f"- name: A\n  system_prompt: {text}")
