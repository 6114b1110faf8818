import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.replies import LEVELS, QUOTE_F1, QUOTE_F2, RIGHT, move, reply
from tieout.strategy.draft import Downside, Draft
from tieout.strategy.reply import closed_moves, parse_reply, read_decisions

CLEAN = reply(*(move(level, f"Plan {level}") for level in LEVELS))
EXPECTED = {
    level: Draft(
        level=level,
        title=f"Plan {level}",
        paragraphs=(
            f"{RIGHT} Demand outruns the foundry.",
            "We propose to spend $40 million on a second casting line.",
            f"That is a {level} risk for a company with this order book.",
        ),
        evidence=(QUOTE_F1, QUOTE_F2),
        downsides=(Downside(risk="Orders may slow", mitigation="build in two stages"),),
    )
    for level in LEVELS
}


def headed(form):
    def heading(found):
        level = found[1].lower()
        return form.format(
            level=level, Level=level.title(), LEVEL=found[1], n=LEVELS.index(level) + 1, title=found[2]
        )

    return lambda text: re.sub(r"## \[(\w+) RISK\] Move: (.*)", heading, text)


def sections(form):
    return lambda text: re.sub(r"^### (.*)", lambda found: form.format(found[1]), text, flags=re.MULTILINE)


HEADINGS = [
    "## {Level}-Risk Move: {title}",
    "{Level}-Risk Move: {title}",
    "## {Level} Risk: {title}",
    "## {Level}‑Risk Move – {title}",
    "**[{LEVEL} RISK] Move: {title}**",
    "**{Level}-Risk Move:** {title}",
    "## **[{LEVEL} RISK]** Move: **{title}**",
    "## {n}. [{LEVEL} RISK] Move: {title}",
    "{n}. **{Level}-Risk Move: {title}**",
    "{n}) {Level} risk move: {title}",
    "## Move {n}: [{LEVEL} RISK] {title}",
    "## Move {n} ({Level} Risk): {title}",
    "## Move {n}: {title} ({Level} Risk)",
    "## Move {n} — {Level} Risk: {title}",
    "## [{LEVEL} RISK] Move {n}: {title}",
    "# [{LEVEL} RISK] Move: {title}",
    "#### [{level}-risk] {title}",
    "## 🟢 [{LEVEL} RISK] Move: {title}",
    "## {Level}-Risk Move\n**Title:** {title}",
    "## {Level}-Risk Move\n### {title}",
]
SECTIONS = ["## {}", "##### {}", "**{}**", "**{}:**", "{}:", "### **{}**", "### 1. {}"]
OTHERS = {
    "no rules": lambda text: text.replace("---\n", "\n"),
    "extra rules": lambda text: text.replace("\n###", "\n---\n###").replace("---\n## ", "***\n---\n## "),
    "preamble": lambda text: f"Here are my moves:\n1. Low risk: a plan\n2. High risk: another\n\n{text}",
    "summary": lambda text: f"{text}\n## Summary\n- Low risk: a plan\n- High-risk move: another\n",
    "bold summary": lambda text: f"{text}\n**Overall Summary**\n- All three build on the foundry.\n",
    "closing words": lambda text: f"{text}\nThese moves balance risk and reward. Shall I go on?\n",
    "fence": lambda text: f"```markdown\n{text}```",
    "curly quotes": lambda text: re.sub(r'"(.*)"', r"“\1”", text),
    "star bullets": lambda text: text.replace("\n- ", "\n* "),
    "bold sources": lambda text: re.sub(r"- (F\d):", r"- **\1:**", text),
    "nested mitigation": lambda text: re.sub(r" \(mitigation: (.*)\)", r"\n  - **Mitigation:** \1", text),
    "wrapped quote": lambda text: text.replace("forward, and", "forward,\n  and"),
}


def crlf(text):
    return text.replace("\n", "\r\n")


@pytest.mark.parametrize(
    "vary", [str, crlf, *map(headed, HEADINGS), *map(sections, SECTIONS), *OTHERS.values()],
    ids=["clean", "crlf", *HEADINGS, *SECTIONS, *OTHERS],
)  # fmt: skip
def test_every_everyday_variation_reads_as_the_clean_reply(vary):
    assert parse_reply(vary(CLEAN)) == EXPECTED


@given(
    st.sampled_from(HEADINGS),
    st.sampled_from(SECTIONS),
    st.sampled_from(list(OTHERS)),
    st.permutations(LEVELS),
)
def test_variations_combine_and_the_level_comes_from_the_label(heading, section, other, order):
    text = OTHERS[other](reply(*(move(level, f"Plan {level}") for level in order)))
    summary = text[text.index("## Summary") :] if "## Summary" in text else ""
    varied = headed(heading)(sections(section)(text.removesuffix(summary))) + summary
    assert parse_reply(crlf(varied)) == EXPECTED


@pytest.mark.parametrize(
    "remark", ["High risk: customers may leave.", "- Low risk: the line is modular.", "Risks: few."]
)
def test_a_remark_about_risk_starts_no_move(remark):
    drafts = parse_reply(reply(move("medium", fact=f"{RIGHT}\n\n{remark}\n\n")))
    assert list(drafts) == ["medium"]
    assert remark in drafts["medium"].paragraphs
    assert drafts["medium"].evidence == (QUOTE_F1, QUOTE_F2)


def test_a_reply_that_runs_away_into_blank_lines_is_read():
    assert read_decisions("\n" * 200_000 + "x\nLow-risk move: keep")["low"].action == "keep"


def test_a_title_may_begin_with_move_or_name_another_level():
    drafts = parse_reply(reply(move("low", "Exit high-risk markets"), move("high", "Move casting to Ohio")))
    assert {level: d.title for level, d in drafts.items()} == {
        "low": "Exit high-risk markets",
        "high": "Move casting to Ohio",
    }


def test_of_two_moves_with_one_label_the_first_counts_and_fills_no_other_level():
    drafts = parse_reply(reply(move("low", "First"), move("low", "Second"), move("high")))
    assert (list(drafts), drafts["low"].title) == (["low", "high"], "First")


def test_the_last_move_of_a_cut_off_reply_is_not_trusted():
    assert list(parse_reply(CLEAN[: CLEAN.rindex("two stages")], cut_off=True)) == ["low", "medium"]


def as_json(level):
    draft = EXPECTED[level]
    return {
        "level": level,
        "evidence": list(draft.evidence),
        "situation": draft.paragraphs[0],
        "plan": draft.paragraphs[1],
        "title": draft.title,
        "why_this_level": draft.paragraphs[2],
        "downsides": [downside.model_dump() for downside in draft.downsides],
    }


MOVES = [as_json(level) for level in LEVELS]
JSON = json.dumps({"moves": MOVES})


@pytest.mark.parametrize(
    "text",
    [
        JSON,
        f"Here you are:\n```json\n{json.dumps({'moves': MOVES}, indent=2)}\n```\nAnything else?",
        json.dumps(MOVES[::-1]),
        json.dumps({f"{m['level']}_risk": {k: v for k, v in m.items() if k != "level"} for m in MOVES}),
        "\n".join(map(json.dumps, MOVES)),
        JSON.replace("}]}]}", "}]},]}"),
        JSON.replace('"level": "low"', '"risk_level": "Low Risk"'),
    ],
    ids=["schema", "fenced", "bare list", "by level", "one a line", "trailing comma", "other key"],
)
def test_json_is_read_however_it_is_wrapped(text):
    assert parse_reply(text) == EXPECTED


@given(st.integers(0, len(JSON) - 1), st.booleans())
def test_json_broken_off_anywhere_yields_only_whole_moves(length, said_so):
    assert parse_reply(JSON[:length], cut_off=said_so).items() <= EXPECTED.items()


@given(st.integers(0, len(JSON)))
def test_a_move_is_known_exactly_when_it_has_been_written(length):
    written = [each["level"] for each in MOVES if json.dumps(each) in JSON[:length]]
    assert closed_moves(JSON[:length]) == {level: EXPECTED[level] for level in written}


def test_passage_ids_are_evidence_too():
    text = move("low").replace(f'F1: "{QUOTE_F1}"', "[F1.2], F1.3")
    assert parse_reply(text)["low"].evidence == ("F1.2", "F1.3", QUOTE_F2)


@given(st.lists(st.one_of(st.sampled_from([*CLEAN.splitlines(), JSON[:90], "{", '"']), st.text(max_size=30))))
def test_no_reply_crashes_the_parser_or_yields_an_empty_move(lines):
    assert all(draft.title and draft.paragraphs for draft in parse_reply("\n".join(lines)).values())
