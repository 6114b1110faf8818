import re

from rich.cells import cell_len

from tieout import check
from tieout.render.terminal import render_problems

SOURCES = {"report.pdf": "Cover\n\f\n# Results\n\nRevenue was $416.2 billion in FY2025.\n\f"}


def shown(text, width=100, sources=SOURCES):
    return render_problems(check(text, sources), "memo.md", text, width).plain


def underlined(output):
    """The characters that stand above the carets."""
    line, carets = output.split("\n")[1:3]
    return "".join(
        letter for index, letter in enumerate(line) if carets[cell_len(line[:index]) :].startswith("^")
    )


def test_a_problem_shows_its_place_its_line_and_the_nearest_passage():
    output = shown("# Memo\n\nRevenue was $461.2 billion in FY2025.")
    assert output.startswith("memo.md:3:13: unsupported figure: $461.2 billion\n")
    assert underlined(output) == "$461.2 billion"
    assert "nearest: report.pdf › Results › page 2 [" in output
    assert output.endswith("Revenue was $416.2 billion in FY2025.\n\n0 of 1 figure ties")


def test_a_sound_document_gets_only_its_score():
    assert shown("Revenue was $416.2 billion in FY2025.") == "1 of 1 figure ties"


def test_the_underline_keeps_its_place_after_wide_characters_and_tabs():
    assert underlined(shown("营业收入：\tRevenue was $461.2 billion.")) == "$461.2 billion"


def test_a_long_line_is_cut_to_fit_around_the_figure():
    output = shown("Words, " * 60 + "revenue was $461.2 billion" + ", and more" * 60, width=60)
    assert cell_len(output.split("\n")[1]) <= 60
    assert underlined(output) == "$461.2 billion"


def test_control_characters_never_reach_the_terminal():
    sources = {"a\x1b[2J.md": "# Sales\x07\n\nRevenue\x9b was $416.2 billion \x1b]0;x\x07."}
    output = shown("\x1b[H\u202e [red]Revenue was $461.2 billion.\r", sources=sources)
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", output)
    assert "[red]" in output
