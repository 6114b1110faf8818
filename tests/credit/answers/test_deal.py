import pytest

from tests.credit.answers.conftest import TEASER
from tests.model_server import prompt_of
from tieout.credit.answers import DECLINED, answer_on_deal
from tieout.credit.deal.records import Analysis, Conflict, Requirement, Term
from tieout.credit.papers import ENTRIES, Citation, Paper, sources_of
from tieout.credit.policy import workings
from tieout.credit.policy.records import Ratio
from tieout.errors import InputError


def term(name, value, source="teaser.pdf", **more):
    return Term(name=name, label=name, value=value, citation=Citation(source=source), **more)


def deal(text):
    return Paper(name="t.md", role="teaser", text=text)


def id_of(words):
    return next(passage.id for passage in sources_of((TEASER,)).passages if words in passage.text)


@pytest.mark.parametrize(
    ("question", "right", "wrong", "page"),
    [
        ("Who is the borrower?", "Harrow Cold Stores", "GBP", 1),
        ("what's the loan amount", "GBP 48m", "Harrow", 1),
        ("How is the revolver priced?", "2.60%", "3.10%", 1),
        ("What is the tenor?", "4 years", "SONIA", 1),
        ("What was revenue in 2023?", "81.5", "90.2", 2),
        ("What is the ICR in the downside scenario?", "2.85x", "4.10x", 2),
        ("What is the LTV covenant?", "Once the depots are let", "first year", 3),
        ("What is the leverage covenant in 2026?", "4.50x", "3.75x", 3),
        ("What are the main risks?", "One grocer", "leverage", 3),
    ],
)
def test_code_alone_finds_the_cell_or_section_that_is_asked_for(small, question, right, wrong, page):
    answer = answer_on_deal(question, [TEASER], small())
    assert right in answer.text
    assert wrong not in answer.text
    assert {citation.page for citation in answer.citations} == {page}


@pytest.mark.parametrize(
    ("question", "why"),
    [
        ("What was revenue in FY2021?", "that year"),
        ("what is the moody's rating", "Nothing was found"),
        ("What is the LTV?", "limit for it, which is not its value"),
        ("How much liquidity does it have?", "limit for it"),
        ("What are the depots worth?", "Nothing was found on “worth”"),
        ("What is Tesco's share of the fees?", "never mention “Tesco”"),
        ("Who is the chief executive?", "name no one"),
        ("Which football club does it back?", ""),
    ],
)
def test_code_declines_what_the_documents_do_not_bear_out(small, question, why):
    answer = answer_on_deal(question, [TEASER], small())
    assert answer.text.startswith(DECLINED)
    assert why in answer.text
    assert not answer.citations


def test_an_example_pack_is_never_a_source(small):
    example = Paper(name="example.md", role="example", text="Credit rating: BB+")
    assert answer_on_deal("What is the rating?", [TEASER, example], small()).text.startswith(DECLINED)


@pytest.mark.parametrize(
    "question", ["What is the rating, EBITDA and tenor?", "What is the rating and what is the tenor?"]
)
def test_each_part_of_a_question_is_answered_or_declined(small, question):
    *answered, declined = answer_on_deal(question, [TEASER], small()).text.split("\n\n")
    assert "6 years" in answered[-1]
    assert declined.startswith(DECLINED)
    assert "rating" in declined


def test_the_embedded_model_reads_a_few_lines_and_its_words_are_cut_from_the_source(small):
    model = small("14 Depots.")
    answer = answer_on_deal("How many depots are there?", [TEASER], model)
    (request,) = model.gateway.requests
    assert len(request.user) < 900
    assert request.grammar
    assert answer.text.startswith("14 depots\n\nAccounts: “The company was founded")
    assert answer.citations[0].page == 2


@pytest.mark.parametrize(("reply", "cut_off"), [("15 depots", False), ("A great many", False), ("14", True)])
def test_a_reply_that_no_line_holds_is_never_shown(small, reply, cut_off):
    answer = answer_on_deal("How many depots are there?", [TEASER], small(reply, cut_off))
    assert answer.text.startswith("No answer could be verified")
    assert "15" not in answer.text


@pytest.mark.parametrize("reply", ["Not stated.", "The documents do not mention it", "Twelve"])
def test_where_the_embedded_model_finds_nothing_the_question_is_declined(small, reply):
    answer = answer_on_deal("How many depots are rented?", [TEASER], small(reply))
    assert answer.text.startswith(f"{DECLINED}. The embedded model read")


def test_a_line_that_bears_out_the_whole_question_is_shown_though_the_embedded_model_overlooks_it(small):
    text = "## The property\n\nIt lies beside a canal. The property is let. The owner built it near Ghent."
    question = "What is the exact location of the property mentioned in the borrower's documents?"
    answer = answer_on_deal(question, [deal(text)], small("Not stated")).text
    assert answer.startswith("No answer could be verified")
    assert ("Ghent" in answer, "canal" in answer) == (True, False)


@pytest.mark.parametrize(("report", "found"), [("environmental report", True), ("structural survey", False)])
def test_a_status_is_quoted_only_from_a_line_on_that_very_thing(small, report, found):
    text = "The roof is new. An environmental study was commissioned in May."
    answer = answer_on_deal(f"What is the status of the {report}?", [deal(text)], small("Not stated")).text
    assert answer.startswith("“An environmental study" if found else DECLINED)


def test_one_tranches_terms_are_not_shown_for_anothers(small):
    model, text = (
        small("Not stated"),
        "The term loan runs for six years. The RCF has a commitment fee of 0.4%.",
    )
    answer_on_deal("What is the commitment fee on the term loan?", [deal(text)], model)
    assert "0.4%" not in model.gateway.requests[0].user


def test_a_figure_is_never_cut_short(small):
    text = "After a long search of the county the owners chose a site by the river, on which they spent $148 million."
    answer = answer_on_deal("How much was spent on the site?", [deal(text)], small("$148"))
    assert answer.text.startswith("$148 million\n")


@pytest.mark.parametrize(
    "text",
    [
        "Borrower      Heron GmbH\nGuarantor     Egret Holding AG\nPurpose       A new hall",
        "| **Borrower** | Heron GmbH | **Use** | Hall |\n|-|-|-|-|\n| **A** | 1 | **Guarantor** | Egret Holding AG |",
        "| Guarantor | Egret Holding AG |\n|-|-|\n| Borrower | Heron GmbH |",
        "**Guarantor:** Egret Holding AG\r\n**Borrower:** Heron GmbH\r\n",
    ],
)
def test_a_term_sheet_gives_the_same_answer_in_any_layout(small, text):
    assert (
        answer_on_deal("Who is the guarantor?", [deal(text)], small()).text
        == "“Guarantor: Egret Holding AG” (t.md)"
    )


def test_a_documents_markup_stays_text(small):
    paper = Paper(name="t.md", role="teaser", text="Purpose: <img src=x> \\[a\\](#tie/tied//0-0/) to build")
    linked = answer_on_deal("What is the purpose?", [paper], small()).linked
    assert "\\<img" in linked
    assert "](#tie/tied//0-0/)" not in linked


@pytest.mark.parametrize("question", [" ?", "why " * 300])
def test_a_question_that_is_empty_or_endless_is_bad_input(small, question):
    with pytest.raises(InputError):
        answer_on_deal(question, [TEASER], small())


def test_a_term_answers_only_a_question_with_no_other_qualifier(small):
    analysis = Analysis(
        terms=(
            term("ebitda", "as analysed", period="FY24"),
            term("ltv", "65%", kind="covenant"),
            term("product", "RCF"),
        )
    )

    def answer(question):
        return answer_on_deal(question, [TEASER], small(), analysis).text

    assert "as analysed" in answer("What is the borrower's EBITDA?")
    assert "as analysed" in answer("What was EBITDA in 2024?")
    assert "11.0" in answer("What was EBITDA in FY2023?")
    assert answer("What is the maximum LTV?").startswith("ltv (covenant): 65%")
    assert answer("What is the LTV?").startswith(DECLINED)


def test_an_entry_or_a_dispute_is_never_hidden_by_the_teasers_figure(small):
    sides = (term("amount", "GBP 48m", disputed=True), term("amount", "GBP 50m", "letter.md", disputed=True))
    analysis = Analysis(
        terms=(term("tenor", "7 years", ENTRIES), term("tenor", "6 years"), *sides),
        conflicts=(Conflict(name="amount", label="Amount", sides=sides),),
    )

    def answer(question):
        return answer_on_deal(question, [TEASER], small(), analysis).text

    assert answer("What is the tenor?") == "tenor: 7 years (your entries)"
    assert answer("What is the tenor of the term loan?").startswith("tenor: 7 years (your entries)")
    assert all(words in answer("What is the loan amount?") for words in ("disagree", "48m", "50m"))


def test_open_requirements_and_worked_ratios_need_no_model(small):
    needs = [Requirement(name="Valuation", category="Security", why="It sets the LTV.", priority="critical")]
    worked = workings([Ratio(name="ltv", label="Loan to value", value=0.6, shown="60.0%", working="48 ÷ 80")])
    assert (
        "Valuation (critical)"
        in answer_on_deal("What is still missing?", [TEASER], small(), None, needs).text
    )
    answer = answer_on_deal("What is the deal's LTV?", [TEASER], small(), workings=worked)
    assert "60.0%. 48 ÷ 80" in answer.text
    assert answer.citations[0].source == "workings"


def test_a_hosted_model_reads_the_whole_deal_and_is_tied_out(model_for):
    model, server = model_for(lambda body: f"It keeps 14 depots ({id_of('14 depots')}). They cost GBP 77m.")
    answer = answer_on_deal("Describe the depots.", [TEASER], model)
    assert all(
        words in prompt_of(server.requests[0]) for words in ("Borrower: Harrow", "law: England", "One grocer")
    )
    assert answer.text.startswith("It keeps 14 depots (teaser.pdf, p. 2).")
    assert "“The company was founded" in answer.text
    assert ["77m" in each for each in answer.unverified] == [True]


@pytest.mark.parametrize(
    "reply", ["**The documents do not say.**", "It is strong.", "It is strong (ZZ.99).", "It is strong ({})."]
)
def test_a_hosted_answer_must_rest_on_a_passage_about_the_subject(model_for, reply):
    model, _ = model_for(lambda body: reply.format(id_of("Energy prices")))
    answer = answer_on_deal("Why did EBITDA change?", [TEASER], model)
    assert answer.text.startswith(DECLINED)
    assert "strong" not in answer.text


def test_another_language_is_left_to_a_hosted_model_and_the_embedded_one_says_so(model_for, small):
    papers = [deal("Der Umsatz der Gruppe lag bei EUR 12 Mio. und ist stabil.")]
    model, _ = model_for(lambda body: "It is stable (T.1).")
    assert answer_on_deal("What is the revenue?", papers, model).text.startswith("It is stable")
    assert "not in English" in answer_on_deal("What is the revenue?", papers, small()).text


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("What is the borrower's net worth?", "## Guarantor\n\nIt reports a net worth of $61 million."),
        ("What is the borrower's net worth?", "Amount: $2m\n\nGuarantor details\nNet worth: $6m"),
        ("What is the net worth of the borrower?", "Amount: $2m\n\nGuarantor\n\nNet worth: $6m"),
        ("What is the net worth?", "Amount: $2m\n\nGuarantor:\nNet worth: $6m"),
        ("What is the owner's net worth?", "| $m | 2025 |\n|---|---|\n| Net worth | 6.0 |"),
        ("What is the borrower's rating?", "The largest tenant is rated A-. It has an EPC rating of C."),
    ],
)
def test_one_partys_figure_does_not_answer_for_another(small, question, text):
    assert answer_on_deal(question, [deal(text)], small()).text.startswith(DECLINED)


@pytest.mark.parametrize(
    ("party", "right", "wrong"), [("borrower", "$4m", "$6m"), ("guarantor", "$6m", "$4m")]
)
def test_a_heading_in_plain_text_says_whose_a_figure_is(small, party, right, wrong):
    text = (
        "Amount: $2m\n\nGuarantor Information\nNet worth: $6m\n\nBorrower Financials (FY2023)\nNet worth: $4m"
    )
    answer = answer_on_deal(f"What is the {party}'s net worth?", [deal(text)], small()).text
    assert right in answer
    assert wrong not in answer
