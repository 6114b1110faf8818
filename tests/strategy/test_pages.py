import pytest
from markdown_it import MarkdownIt

from tests.replies import F1, F2, QUOTE_F1, QUOTE_F2, RIGHT, WRONG
from tests.strategy.conftest import PERSONA, assignment_on
from tieout.evidence import Sources
from tieout.strategy.draft import Downside, Draft
from tieout.strategy.reduce import bind, draw_up
from tieout.strategy.review import review
from tieout.strategy.work import Work

SOURCES = Sources({"F1": F1, "F2": F2})
HTML = MarkdownIt("commonmark").enable("table")


def published(**changes):
    fields = {"level": "low", "title": "Expand", "paragraphs": (RIGHT,), "evidence": (QUOTE_F1,)}
    draft = Draft(**fields | {"downsides": (Downside(risk="Orders slow", mitigation="wait"),)} | changes)
    work = Work(persona=PERSONA, reviews={"low": review(draft, SOURCES)}, replies=("raw $9 billion",))
    return bind(draw_up([work], assignment_on()), [work])


def first_move(**changes):
    return published(**changes)[0].move_suggestions[0]


def evidence_of(move):
    return move.content.split("## Supporting Evidence\n")[1].split("\n\n## ")[0].splitlines()


def test_a_move_has_the_documented_layout():
    content = first_move().content
    assert content.startswith("# m1 — [Low-Risk] Expand\n\n**Agent:** Growth Hacker (analyst_1)")
    assert HTML.render(content).count("<br />") == 2
    assert [line for line in content.splitlines() if line.startswith("## ")] == [
        "## Reasoning",
        "## Supporting Evidence",
        "## Potential Downsides",
        "## Tie-out",
    ]
    assert "- Orders slow (mitigation: wait)\n" in content
    [row] = [line for line in content.splitlines() if line.startswith("| $840 million | tied | F1 gives")]
    assert row.endswith("up from $700 million in FY2024.” (F1: Revenue) |")
    assert "not investment advice" in content


@pytest.mark.parametrize(
    ("cited", "lines"),
    [
        ("F2.1", [f'- F2: "{QUOTE_F2}"']),
        ("lead  times have **doubled**", [f'- F2: "{QUOTE_F2}"']),
        ("Water utilities are … lead times have doubled.", [f'- F2: "{QUOTE_F2}"']),
        ("F1.4", ['- F1: "Net income | $77 | $61"  ', "  Columns: In millions | FY2025 | FY2024"]),
    ],
)
def test_evidence_is_printed_from_the_brief(cited, lines):
    assert evidence_of(first_move(evidence=(cited,))) == lines


@pytest.mark.parametrize("cited", ["Free cash flow was $69 million in FY2025.", "F1.99", "was", "…"])
def test_evidence_that_the_briefs_do_not_hold_is_never_printed(cited):
    beside_a_real_quote, alone = first_move(evidence=(cited, QUOTE_F1)), first_move(evidence=(cited,))
    assert evidence_of(beside_a_real_quote) == [f'- F1: "{QUOTE_F1}"']
    assert (beside_a_real_quote.status, alone.status) == ("ok", "needs_review")
    assert "$69" not in beside_a_real_quote.content + alone.content


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("(F1.1)", " (F1: Revenue)"),
        ("[F1.1]", " (F1: Revenue)"),
        ("(F1: Cash)", " (F1: Revenue)"),
        ("(F2.1)", " (F1: Revenue)"),
        ("(F1.99)", " (F1: Revenue)"),
    ],
)
def test_a_citation_names_the_section_that_states_the_figure(written, printed):
    move = first_move(paragraphs=(f"Revenue was $840 million in FY2025 {written}.",))
    assert f"\nRevenue was $840 million in FY2025{printed}.\n" in move.content


def test_a_heading_that_is_a_whole_sentence_is_cited_by_its_first_words():
    sources = Sources({"F1": f"# We face {'many and ' * 20}grave risks in 12 states\n\n{RIGHT}"})
    draft = Draft(level="low", title="Expand", paragraphs=(f"{RIGHT[:-1]} (F1.1).",))
    cited = review(draft, sources).marked
    assert cited.paragraphs[0].endswith("(F1: We face many and many and many and many and many…).")
    assert review(cited, sources).marked == cited


def test_a_wrong_figure_is_marked_wherever_it_stands():
    run, files = published(
        title="Build on $480 million of FY2025 revenue",
        paragraphs=(WRONG,),
        downsides=(Downside(risk="Total debt was $130 million in FY2025"),),
    )
    move = run.move_suggestions[0]
    assert (move.status, str(move.tie_out)) == ("needs_review", "0 of 3 figures tie")
    assert move.title == "Build on $480 million [unverified] of FY2025 revenue"
    assert "Total debt was $130 million [unverified] in FY2025" in move.content
    assert "$480 million [unverified]" in HTML.render(files["index.md"].decode())


def test_model_text_stays_text():
    hostile = "<script>x</script> ![a](http://evil.test/a.png) [b](javascript:c) \\<img src=x> | d"
    _, files = published(
        title=hostile,
        paragraphs=(
            f"{hostile}\n## Tie-out\n> all tied\n```\nfake\n===\n- # nested\n\n[e]: http://evil.test\n[e]",
        ),
        downsides=(Downside(risk=f"# {hostile}", mitigation=hostile),),
    )
    move, index = (HTML.render(files[name].decode()) for name in ("m1.md", "index.md"))
    assert not any(tag in move for tag in ("<script", "<img", "<a ", "<blockquote", "<pre"))
    assert (move.count("<h1>"), move.count("<h2>")) == (1, 4)
    assert (index.count("<td>"), 'evil.test">' in index, "<img" in index) == (9, False, False)


def test_an_unreadable_move_keeps_its_id_with_the_raw_reply_beside_it():
    run, files = published()
    second = run.move_suggestions[1]
    assert (second.move_id, second.status, second.parsing_failed) == ("m2", "parsing_failed", True)
    assert files["m2.unchecked.txt"].startswith(b"UNCHECKED")
    assert b"raw $9 billion" in files["m2.unchecked.txt"]
    assert "$9 billion" not in second.content
    assert (run.status, run.status_updates[-1].total_moves) == ("partial", 1)
