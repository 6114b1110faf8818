from pathlib import Path

import pytest

from benchmarks.credit import fictional
from benchmarks.credit.matrix import NoModel, paper
from tests.conftest import SMALL
from tests.credit.facts import entered
from tieout.credit.pages import PAGES
from tieout.credit.papers import Paper
from tieout.credit.policy import decide, read_policy
from tieout.credit.policy.plain_rules import plain_rules
from tieout.credit.policy.records import Compliance
from tieout.credit.readers import reader_for
from tieout.credit.uploads import Upload, read_upload
from tieout.errors import InputError
from tieout.models import Gateway, Model, ModelSettings
from tieout.prompts import PROMPTS
from tieout.store import Folder

EXAMPLE = Path(__file__).parents[3] / "examples/credit"
DEAL = Paper(name="t.md", role="teaser", text="Loan amount: $42m\n\nIt has a market value of $60m.\n")
RULES = Paper(name="p.md", role="guidelines", text="The LTV must not exceed 65%.")


class Says(NoModel):
    def __init__(self, label):
        self.label = label

    def ask_text(self, prompt, read, /, **_):
        return read(self.label)


@pytest.fixture
def checked(tmp_path):
    def check(model, deal=DEAL, rules=RULES, approved=False):
        reader = reader_for(model, lambda _: None)
        analysis, policy = reader.read_deal([deal]), read_policy([rules], reader, Folder(tmp_path))
        return decide(analysis, policy, reader.read_against(analysis, policy, [deal]), approved).checks

    return check


def test_the_example_fails_its_ltv_and_passes_no_ratio_while_figures_are_unread(checked):
    checks = checked(
        NoModel(), paper(EXAMPLE / "teaser.md", "teaser"), paper(EXAMPLE / "policy.md", "guidelines")
    )
    decided = [(each.criterion, each.value, each.status) for each in checks if each.status != "REVIEW"]
    assert decided == [("Loan to value", "70.0%", "FAIL"), ("Tenor", "5 years", "PASS")]


@pytest.mark.parametrize(("label", "status"), [("value", "FAIL"), ("someone else's figure", "REVIEW")])
def test_the_model_may_doubt_what_code_read(checked, label, status):
    assert checked(Says(label))[0].status == status


@pytest.mark.parametrize(("approved", "status"), [(False, "REVIEW"), (True, "FAIL")])
def test_what_the_model_offers_decides_nothing_until_it_is_approved(checked, approved, status):
    deal = DEAL.model_copy(update={"text": "Loan amount: $42m\n\nThe valuation came in at $60m.\n"})
    assert checked(Says("value"), deal, approved=approved)[0].status == status


@pytest.mark.parametrize("name", "abcdef")
def test_no_status_is_wrong_on_the_fictional_deals(name, tmp_path):
    found = fictional.outcomes(name, reader_for(NoModel(), lambda _: None), Folder(tmp_path))
    assert [what for kind, what in found if kind == "wrong status"] == []


def read(text):
    return reader_for(NoModel(), lambda _: None).read_deal([DEAL.model_copy(update={"text": text})])


def table(*rows):
    head, *body = (f"| {row} |" for row in rows)
    return "\n".join((head, "|---" * (head.count("|") - 1) + "|", *body))


@pytest.mark.parametrize(
    ("text", "name", "number"),
    [
        ("Amount financed .... $700,000", "amount", 700_000),
        ("1. **Term.** 30 months from drawdown.", "tenor", 30),
        ("Loan Tenor\n\nFour years from signing.", "tenor", 48),
        ("Request: Term loan of CHF 9 million", "amount", 9e6),
        ("Facility: $9m term loan and $2m revolver", "amount", None),
        ("Facility: $9m term loan and a revolver", "amount", None),
        (table("Facility | Amount | Rate", "Revolver | $5m | 4%", "Senior loan | $9m | 5%"), "amount", None),
        ("Term / Amortization: 7 years / 25 years", "amortisation", 300),
        ("Amortization: 3 years, then 25 years", "amortisation", None),
        ("Tenor: 5 years plus 2 years", "tenor", None),
        ("Pricing: SOFR + 300 bps, 1% floor", "margin", 0.03),
        ("Interest: 2% over base rate", "margin", 0.02),
        ("Interest: 8% over five years", "margin", None),
        ("Net debt was $7 million.", "net_debt", 7e6),
        ("The guarantor is rich. Net worth is $7 million.", "net_worth", None),
        (table("$m | 2024 | LTM Jun-25 | 2026 budget", "EBITDA | 4.0 | 5.0 | 9.0"), "ebitda", 5e6),
        (table("$m | 30/06/2024 | 30/06/2025", "Sales | 4.0 | 5.0"), "revenue", 5e6),
        (table("$m | 31/12/2024 | 30/06/2025", "Sales | 4.0 | 2.0"), "revenue", None),
        (table("Year | Sales ($m) | Staff", "2024 | 4.0 | 9", "2025 | 5.0 | 9"), "revenue", 5e6),
        (table("Uses | Amount", "Land | $1m", "Works | $2m", "Total | $3m"), "cost", 3e6),
        (table("Metric | Heron Ltd", "EBITDA | $2m"), "ebitda", None),
        (table("Value | NOI", "$20m | $1m", "$30m | $2m"), "value", None),
        (table("No | Item | | Figure", "7 | Cost of project | : | $4m"), "cost", 4e6),
    ],
)
def test_a_labelled_figure_is_read_only_where_it_has_one_meaning(text, name, number):
    term = read(text).term(name)
    assert (float(term.number) if term and not term.doubt else None) == number


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("The loan may not exceed 60% of the market value.", ["ltv <= 0.6: "]),
        ("Total debt at closing is limited to 4 times EBITDA.", ["leverage <= 4: "]),
        ("Loan size: $1m - $9m", ["amount >= 1000000: ", "amount <= 9000000: "]),
        ("Loan size: $1 to $9 million", []),
        ("Hotel loans must not exceed $9m and the tenor must not exceed 5 years.", []),
        ("The loan must not exceed 60% of the lower of cost and value.", []),
        ("**Hotels.** The LTV must not exceed 55%.", ["ltv <= 0.55: Hotels"]),
        ("Our rules\n\n1. Hotels\n1.1 Maximum LTV: 55%", ["ltv <= 0.55: Hotels"]),
        ("Maximum LTV by sector:\n\n- Office: 60%", ["ltv <= 0.6: Office"]),
        (table("| Let | Vacant", "Maximum LTV | 70% | 50%"), ["ltv <= 0.7: Let", "ltv <= 0.5: Vacant"]),
        (table("LTV | DSCR", "≤ 60% | ≥ 1.4x"), ["ltv <= 0.6: ", "dscr >= 1.4: "]),
        (table("Loan amount | Max LTV", "Up to $1m | 80%"), ["ltv <= 0.8: Loan amount Up to $1m"]),
        (table("Sector | LTV", "Office | 58%"), []),
    ],
)
def test_a_plain_limit_keeps_all_that_confines_it(text, limits):
    rules = plain_rules(RULES.model_copy(update={"text": text})).rules
    assert [f"{fictional.in_short(each)}: {each.applies_to}" for each in rules if each.test] == limits


def test_a_defined_borrower_is_named_whole_or_not_at_all():
    assert read('We lend to Heron Tools Ltd (the "Borrower").').term("borrower").value == "Heron Tools Ltd"
    assert read('Heron Inns of Kent, Inc. (the "Borrower") asks.').term("borrower") is None


LET = "Loan amount: $42m\n\nMarket value: $60m\n\nNOI: $4m\n"
HOTELS, GREEN = "## Hotels\n\nMaximum LTV: 65%\n\n", "## Green buildings\n\nMaximum LTV: 75%\n\n"


@pytest.fixture
def held(tmp_path):
    """The row of the limit of 65%, for a deal at 70%."""

    def hold(rules, deal="", section=None, limit="at most 65%"):
        reader, analysis = reader_for(NoModel(), lambda _: None), read(f"{LET}\n{deal}")
        files = rules if isinstance(rules, dict) else {"p.md": rules}
        papers = [Paper(name=name, role="guidelines", text=text) for name, text in files.items()]
        policy = read_policy(papers, reader, Folder(tmp_path))
        analysis = entered(analysis, ("policy section", section)) if section else analysis
        checks = decide(analysis, policy, reader.read_against(analysis, policy, [])).checks
        return next(each for each in checks if each.limit == limit)

    return hold


@pytest.mark.parametrize(
    ("rules", "deal", "status"),
    [
        (HOTELS, "", "REVIEW"),
        (HOTELS + GREEN, "Property type: Hotel", "FAIL"),
        (HOTELS + GREEN, "Property type: Hotel, a green building", "REVIEW"),
        ("## Owner-occupied\n\nMaximum LTV: 65%", "Property type: Small owner occupied office", "FAIL"),
        ("## Owner-occupied\n\nMaximum LTV: 65%", "Property type: Non-owner-occupied office", "REVIEW"),
        (HOTELS, "Facility: Hotel loan and office loan", "REVIEW"),
        ("## Limits\n\n### Leverage\n\nMaximum LTV: 65%", "", "FAIL"),
        ("## Security\n\nMaximum LTV: 65%", "Facility: Secured loan", "REVIEW"),
        ("The LTV must not exceed 65%. For cinemas it is 75%.", "", "REVIEW"),
        ("This is for cinemas. The LTV must not exceed 65%.", "", "REVIEW"),
        ("**Leverage.** The LTV must not exceed 65%.", "", "FAIL"),
    ],
)
def test_a_heading_is_settled_only_by_the_deals_own_labels(held, rules, deal, status):
    assert held(rules, deal).status == status


@pytest.mark.parametrize(
    ("rules", "asked"),
    [
        (HOTELS + GREEN, "Hotels"),
        (f"## Property, built\n\n#{HOTELS}", "Property, built; Hotels"),
        (f"Maximum LTV: 65%\n\n{GREEN}", "general"),
        ({"ships.md": "# Ships\n\nMaximum LTV: 65%", "farms.md": "Maximum tenor: 5 years"}, "ships"),
        ("Rules\n\nShips\n\nCover\n\nMaximum LTV: 65%\n\nFarms\n\nCover\n\nMaximum LTV: 50%", "Ships; Cover"),
    ],
)
def test_a_row_that_would_fail_names_the_one_entry_that_settles_it(held, rules, asked):
    before = held(rules)
    assert (before.status, before.would_fail) == ("REVIEW", True)
    assert f"“policy section: {asked}”" in before.reason
    assert held(rules, section=asked).status == "FAIL"


def test_the_headline_counts_the_rows_that_would_fail(held):
    page = PAGES.render("compliance", compliance=Compliance(checks=(held(HOTELS),)))
    assert "**0 FAIL**, 1 REVIEW (1 would fail if confirmed), 0 PASS." in page


def test_an_entry_settles_only_the_headings_that_it_names_and_is_kept_in_the_next(held):
    check = held(HOTELS, section="Budget hotels")
    assert check.status == "REVIEW"
    assert "“policy section: Budget hotels; Hotels”" in check.reason


@pytest.mark.parametrize(("most", "status"), [("$50 million", "PASS"), ("$40 million", "REVIEW")])
def test_the_total_of_several_facilities_can_only_meet_a_limit_on_one(held, most, status):
    rules, deal = f"## Term loans\n\nMaximum loan amount: {most}", "Facility: Term loan and revolver"
    assert held(rules, deal, "Term loans", f"at most {most}").status == status


def test_the_examples_debt_is_covered_once_the_terms_and_its_heading_are_confirmed(tmp_path):
    reader = reader_for(NoModel(), lambda _: None)
    analysis = entered(
        reader.read_deal([paper(EXAMPLE / "teaser.md", "teaser")]), ("policy section", "cash flow")
    )
    policy = read_policy([paper(EXAMPLE / "policy.md", "guidelines")], reader, Folder(tmp_path))
    checks = decide(analysis, policy, reader.read_against(analysis, policy, []), approved=True).checks
    assert ("Debt service cover", "1.39x", "PASS") in [(c.criterion, c.value, c.status) for c in checks]


def test_a_file_with_no_sum_that_could_be_a_loan_is_no_teaser():
    with pytest.raises(InputError, match="not a loan teaser"):
        read_upload(Upload("soup.md", b"# Soup\n\nBoil 200 g of leeks for 20 minutes. It costs $4."), [])
    assert read_upload(Upload("a.md", b"Borrower: Heron Ltd\nAmount: 42.0"), []).role == "teaser"


def test_real_weights_keep_to_the_labels(checked, small_weights, monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_ENGINE_DIR", str(tmp_path / "engine"))
    monkeypatch.setenv("TIEOUT_THREADS", "1")
    with Gateway(ModelSettings(name=SMALL)) as gateway:
        [check] = checked(Model(gateway, PROMPTS))
    assert gateway.usage.calls == 1
    assert gateway.usage.output_tokens < 10
    assert check.status == "FAIL" or "the model takes it for" in check.reason


def test_a_scorecards_bands_are_no_limits():
    policy = plain_rules(paper(EXAMPLE / "scorecard.md", "guidelines"))
    assert [rule for rule in policy.rules if rule.test] == []
    assert sum("Bands" in each.reason for each in policy.set_aside) == 4
