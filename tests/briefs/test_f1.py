import re
from datetime import date

import pytest

import tieout
from tests.briefs.test_financials import FY23, FY24, fact, financials
from tieout.briefs import HOSTED_ROOM, SHORT_ROOM
from tieout.briefs.f1 import chart
from tieout.briefs.f1.commentary import Commentary
from tieout.briefs.f1.metrics import money
from tieout.briefs.f1.tables import tables
from tieout.briefs.f1.write import Material, write_f1
from tieout.briefs.financials import Peer, fetch_financials
from tieout.briefs.sec.companies import Company, find_company
from tieout.briefs.sec.filings import list_filings
from tieout.briefs.sec.outline import outline
from tieout.briefs.sec.reports import read_report, reports_to_read
from tieout.briefs.sec.sections import Topic, find_sections

ACME = Company(ticker="ACME", name="Acme")
DAY = date(2025, 9, 1)


def f1_with_text(mirror, ticker, as_of, room=HOSTED_ROOM):
    company = find_company(ticker, mirror)
    filings = list_filings(company.cik, as_of, mirror)
    reports = [each for wanted in reports_to_read(filings) for each in read_report(wanted, mirror)]
    material = Material(company, fetch_financials(company, as_of, mirror), filings, reports)
    return write_f1(material, as_of, mirror.cache, room)


def f1_of_figures(company, day, figures, peers=()):
    return write_f1(Material(company, figures, peers=peers), day, cache=None)


def sentences(*facts):
    return " ".join(
        sentence for said in Commentary(financials(*facts)).sections().values() for sentence in said
    )


def test_the_brief_leads_with_figures_and_goes_on_to_segments_risks_and_lawsuits(mirror):
    brief = f1_with_text(mirror, "AAPL", DAY)
    first = next(line for line in brief.f1.splitlines() if line.startswith("- "))
    assert first == (
        "- Revenue in FY2024 was $391.0 billion, up 2.0% from $383.3 billion in FY2023 "
        "(10-K filed 2024-11-01)."
    )
    for substance in (
        "| Net sales | $66,952",
        "tariffs",
        "outsourcing partners",
        "antitrust",
        "53-week year",
    ):
        assert substance in brief.f1
    assert not brief.warnings


def test_a_day_with_no_filing_changes_no_byte(mirror):
    assert f1_with_text(mirror, "AAPL", DAY).f1 == f1_with_text(mirror, "AAPL", date(2025, 9, 2)).f1


def test_last_years_report_stands_in_for_the_business_but_not_for_results(mirror):
    brief = f1_with_text(mirror, "AAPL", date(2025, 11, 1))
    assert "## Business, FY2024" in brief.f1
    assert "Management's discussion" not in brief.f1
    assert brief.warnings == ("F1: No passages could be read from the 10-K filed 2025-10-31.",)


@pytest.mark.parametrize("ticker", ["AAPL", "NVDA", "GOOGL", "MRVL", "WMT", "DLR", "SNOW", "JPM", "LPA"])
def test_every_figure_ties_when_it_is_cited_correctly(mirror, ticker):
    company, day = find_company(ticker, mirror), date(2026, 6, 1)
    figures = fetch_financials(company, day, mirror)
    claims = [
        re.sub(r" \(\S+ filed \S+\)", "", said)
        for each in Commentary(figures).sections().values()
        for said in each
    ]
    for table in tables(figures):
        unit = table.caption.split()[1].removesuffix("s")
        for name, *cells in table.rows[:-1]:
            for heading, cell in zip(table.header[1:], cells, strict=True):
                amount = (
                    cell if re.search("[%$]|illion", cell) else re.sub(r"([\d,.]+)", rf"$\1 {unit}", cell)
                )
                claims += [f"{name} in {heading.partition(' (')[0]} was {amount}."] if cell else []
    text = "\n\n".join(claims)
    report = tieout.check(text, {"F1": f1_of_figures(company, day, figures).f1})
    untied = [
        text[max(0, f.start - 60) : f.end] for f in report.findings if f.verdict not in ("tied", "derived")
    ]
    assert len(report.findings) >= len(claims)
    assert not untied


def test_facts_alone_give_a_brief_that_says_what_it_lacks():
    brief = f1_of_figures(ACME, date(2030, 1, 1), financials(fact("NetIncomeLoss", FY24, -5)))
    for lack in ("figures are old", "No quarterly figures", "No revenue was found", "No report's text"):
        assert lack in brief.f1
        assert lack in " ".join(brief.warnings)


def test_no_percentage_is_given_of_a_loss_or_of_no_revenue():
    stated = [("Revenues", 0, 0), ("NetIncomeLoss", -2_000_000, 3_000_000)]
    said = sentences(
        *(fact(tag, y, v) for tag, *values in stated for y, v in zip((FY23, FY24), values, strict=True))
    )
    assert "Net income in FY2024 was $3.00 million, against a net loss of $2.00 million in FY2023" in said
    assert "%" not in said


def test_a_company_that_burns_cash_is_given_its_runway():
    burn = fact("NetCashProvidedByUsedInOperatingActivities", FY24, -120)
    assert "would last about 9 months" in sentences(burn, fact("Cash", "2024-12-31", 90))


@pytest.mark.parametrize(
    ("amount", "currency", "text"),
    [
        (416_161_000_000, "USD", "$416.2 billion"),
        (-2_125_000, "EUR", "−€2.13 million"),
        (2_894_308_000_000, "TWD", "TWD 2.89 trillion"),
        (71_066, "USD", "$71,066"),
    ],
)
def test_amounts_are_written_in_their_own_currency(amount, currency, text):
    assert money(amount, currency) == text


@pytest.mark.parametrize(
    ("form", "title"),
    [
        ("10-K", "Item 7. How we did"),
        ("10-Q", "ITEM 2 – MD&A"),
        ("20-F", "ITEM 5. OPERATING AND FINANCIAL REVIEW"),
        ("10-K", "Management's discussion"),
    ],
)
def test_the_discussion_is_found_in_any_form_of_report(form, title):
    blocks = outline(f"## {title}\n\nSales rose.\n\n## Item 9. Other\n\nNothing.")
    (section,) = find_sections(blocks, form, b"")
    assert (section.topic, [block.text for block in section.blocks]) == (Topic.DISCUSSION, ["Sales rose."])


def test_a_note_is_known_by_its_tag_whatever_it_is_called():
    said = "We sell anvils in Europe, and rockets everywhere else."
    page = f'<ix:nonNumeric name="us-gaap:SegmentReportingDisclosureTextBlock"><b>Our lines</b><p>{said}</p>'
    blocks = outline(f"## Item 8. Accounts\n\n### C. Our lines\n\n{said}\n\n## Item 9. Other\n\nNothing.")
    (section,) = find_sections(blocks, "10-K", page.encode())
    assert (section.topic, section.heading) == (Topic.SEGMENTS, "C. Our lines")


def test_the_brief_holds_what_the_newest_report_says_and_not_what_it_replaced(mirror):
    brief = f1_with_text(mirror, "NVDA", DAY)
    for said in ("| China (including Hong Kong) | 2,769", "$45,774", "$60.0 billion", "would rescind"):
        assert said in brief.f1
    assert "will, unless modified" not in brief.f1
    assert "AI Diffusion IFR would divide" not in brief.f1
    assert "### Competition (from an earlier 10-K)" in brief.f1
    assert [filing.file_name for filing in brief.filings] == ["10-q-2025-08-27.md", "10-k-2025-02-26.md"]
    assert "will, unless modified" in brief.filings[1].text


@pytest.mark.parametrize("room", [SHORT_ROOM, 30_000, HOSTED_ROOM])
def test_the_brief_fills_its_room(mirror, room):
    text = f1_with_text(mirror, "NVDA", DAY, room).f1
    assert 0.9 * room < sum(block.tokens for block in outline(text)) < 1.05 * room


def test_peers_are_compared_as_they_stood_on_the_day(mirror):
    companies = [find_company(ticker, mirror) for ticker in ("NVDA", "AAPL")]
    own, peer = (Peer(company, fetch_financials(company, DAY, mirror)) for company in companies)
    text = f1_of_figures(own.company, DAY, own.financials, [peer]).f1
    assert "| NVIDIA CORP (NVDA) | 2025-07-27 | $165.2 billion | 71.6% | 69.8% |" in text
    assert "| Apple Inc. (AAPL) | 2025-06-28 | $408.6 billion | 6.0% | 46.7% |" in text


def test_the_same_facts_give_the_same_chart_even_with_next_to_nothing_to_draw(cache):
    figures = financials(fact("NetIncomeLoss", FY24, -5))
    first = chart.chart("ACME", figures, cache)
    cache.delete(next(cache.entries()).key)
    assert first.startswith(b"\x89PNG")
    assert chart.chart("ACME", figures, cache) == first


def test_a_figure_that_is_absent_or_left_out_is_named_and_a_large_impairment_is_told(awkward):
    def text(ticker, day):
        company = find_company(ticker, awkward)
        return f1_of_figures(company, day, fetch_financials(company, day, awkward)).f1

    assert "diluted earnings per share" in text("V", date(2026, 5, 1)).partition("What this brief lacks")[2]
    assert "Diluted shares: left out for FY2025" in text("MCD", date(2026, 5, 1))
    assert "Goodwill impairment in Q2 FY2025 was $6.69 billion" in text("KHC", DAY)
