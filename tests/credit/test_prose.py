import re

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tieout.credit.links import link_at
from tieout.credit.papers import Paper, sources_of
from tieout.credit.prose import tie

TEXT = "The borrower makes boxes.\n\fThe loan amount is €50 million.\n\nEBITDA was €12 million in 2025.\n\f"
SOURCES = sources_of((Paper(name="teaser (v2).pdf", role="teaser", text=TEXT),))


def test_code_gives_the_pages_and_a_models_own_are_dropped():
    boxes = SOURCES.passages[0].id
    prose = tie(f"The loan amount is €50 million (teaser, p. 9). It makes boxes ({boxes}).", SOURCES)
    assert prose.text == (
        "The loan amount is €50 million (teaser (v2).pdf, p. 2). It makes boxes (teaser (v2).pdf, p. 1)."
    )


def test_a_wrong_figure_is_marked_and_gets_no_citation_though_the_model_gave_one():
    prose = tie(f"EBITDA was €21 million in 2025 ({SOURCES.passages[2].id}).", SOURCES, SOURCES.passages[2:])
    assert (prose.text, prose.citations) == ("EBITDA was €21 million [unverified] in 2025.", ())
    assert "teaser (v2).pdf, p. 2" in prose.unverified[0]


def test_a_figure_leads_to_its_passage():
    at, verdict, _ = link_at(
        re.search(r"\((#tie/.*?)\)", tie("The loan amount is €50 million.", SOURCES).linked)[1]
    )
    assert (verdict, at.source) == ("tied", "teaser (v2).pdf")
    assert TEXT[at.start : at.end] == "The loan amount is €50 million."


PIECES = [*'![]()\\<" \n', "b>", ". ", "€7 million", "(#tie/tied/x/1-2/)", "(//x)", "(TV.1)"]


@example("!€7 million(//x)")
@example("<(TV.1)b> [a](TV.1)(//x)")
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_a_models_text_never_becomes_a_link_an_image_or_markup(text):
    prose, parser = tie(text, SOURCES), MarkdownIt()
    assert not re.search(r"<(a|img|b)\b", parser.render(prose.text))
    assert not re.search(r'<(img|b)\b|href="(?!#tie/\w+/(teaser[^/]*)?/)', parser.render(prose.linked))
