import json
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.briefs.financials import fetch_financials
from tieout.briefs.financials.facts import Facts
from tieout.briefs.financials.statements import read_financials
from tieout.briefs.sec.companies import find_company
from tieout.briefs.sec.edgar import Edgar
from tieout.briefs.sources import Sources
from tieout.errors import InputError

CONTRACTS = "RevenueFromContractWithCustomerExcludingAssessedTax"
BALANCES = ("Assets", "Cash", "StockholdersEquity")
FY23, FY24 = "2023-01-01..2023-12-31", "2024-01-01..2024-12-31"


def fact(tag, period, value, filed="2025-02-20", form="10-K", unit="USD", fy=None):
    start, _, end = period.rpartition("..")
    row = {"end": end, "val": value, "accn": f"{filed}{form}", "form": form, "filed": filed, "fy": fy}
    return tag, unit, row | ({"start": start} if start else {})


def financials(*facts, as_of="2030-01-01", taxonomy="us-gaap"):
    tags = {}
    for tag, unit, row in facts:
        tags.setdefault(tag, {"units": {}})["units"].setdefault(unit, []).append(row)
    return read_financials(Facts({"facts": {taxonomy: tags}}, date.fromisoformat(as_of)))


def from_mirror(mirror, ticker, as_of):
    return fetch_financials(find_company(ticker, mirror), date.fromisoformat(as_of), mirror)


def test_the_expected_figures_of_nine_companies_are_reproduced_exactly(corpus, mirror):
    for case in json.loads((corpus / "sec" / "expected.json").read_text()):
        found = from_mirror(mirror, case["ticker"], case["as_of"])
        assert str(found.years[0].end) == case["latest_year_end"], case
        periods = {(period.kind, str(period.end)): period.values for period in found.shown}
        for period in case["periods"]:
            assert period["values"].items() <= periods[period["kind"], period["end"]].items(), case


def test_earnings_per_share_from_before_a_real_split_are_adjusted(mirror):
    years = {year.label: year for year in from_mirror(mirror, "NVDA", "2024-09-01").years}
    assert years["FY2024"].values["diluted_eps"] == 1.19
    assert years["FY2020"].values["diluted_eps"] == 0.11
    assert from_mirror(mirror, "NVDA", "2024-03-01").years[0].values["diluted_eps"] == 11.93


def test_a_bank_has_interest_income_and_no_gross_profit_or_free_cash_flow(mirror):
    values = from_mirror(mirror, "JPM", "2026-02-14").years[0].values
    assert values["net_interest_income"] == 95_443_000_000
    assert not values.keys() & {"gross_profit", "free_cash_flow"}


@pytest.mark.parametrize(
    ("ticker", "as_of", "millions"),
    [("AAPL", "2025-11-01", 98_657), ("WMT", "2026-03-01", 39_067), ("DLR", "2026-03-01", 18_402)],
)
def test_debt_is_summed_from_its_parts_and_none_counts_twice(mirror, ticker, as_of, millions):
    assert from_mirror(mirror, ticker, as_of).years[0].values["debt"] // 10**6 == millions


def test_a_day_before_the_first_filing_is_refused_with_the_first_day_that_works(mirror):
    with pytest.raises(InputError, match="--as-of 2020-12-03 or later"):
        from_mirror(mirror, "SNOW", "2019-01-01")


def test_a_restatement_counts_from_the_day_it_was_filed():
    facts = fact("Revenues", FY23, 100, "2024-02-20"), fact("Revenues", FY23, 90, "2024-08-01", "10-K/A")
    assert financials(*facts, as_of="2024-07-31").years[0].values["revenue"] == 100
    assert financials(*facts, as_of="2024-08-01").years[0].values["revenue"] == 90


def test_a_proxy_statement_changes_nothing():
    found = financials(
        fact("NetIncomeLoss", FY24, 100), fact("NetIncomeLoss", FY24, 7, "2025-04-01", "DEF 14A")
    )
    assert found.years[0].values == {"net_income": 100}


@pytest.mark.parametrize(
    ("stated", "revenue"),
    [
        ({"Revenues": 100, CONTRACTS: 90}, 100),
        ({"Revenues": 100, CONTRACTS: 103}, 100),
        ({"Revenues": 2, CONTRACTS: 100}, 100),
        ({"InterestIncomeExpenseNet": 70, "NoninterestIncome": 30, CONTRACTS: 26}, 100),
        ({"Revenues": 0}, 0),
    ],
)
def test_revenue_is_the_total(stated, revenue):
    found = financials(*(fact(tag, FY24, value) for tag, value in stated.items()))
    assert found.years[0].values["revenue"] == revenue


def test_a_new_tag_restates_the_old_one_once_the_old_one_is_out_of_use():
    found = financials(fact("Revenues", FY23, 100, "2024-02-20"), fact(CONTRACTS, FY23, 80))
    assert found.years[0].values["revenue"] == 80


def test_a_line_in_a_note_does_not_restate_net_income():
    found = financials(
        fact("NetIncomeLoss", FY23, 100, "2024-02-20"),
        fact("NetIncomeLoss", FY24, 5),
        fact("ProfitLoss", FY23, 120),
    )
    assert found.years[1].values["net_income"] == 100


def test_net_income_leaves_out_minorities():
    minorities = fact("NetIncomeLossAttributableToNoncontrollingInterest", FY24, 20)
    assert financials(fact("ProfitLoss", FY24, 120), minorities).years[0].values["net_income"] == 100


def test_trailing_twelve_months_in_a_quarterly_report_are_no_fiscal_year():
    trailing = fact("NetIncomeLoss", "2024-04-01..2025-03-31", 9, "2025-05-01", "10-Q")
    assert [year.label for year in financials(fact("NetIncomeLoss", FY24, 5), trailing).years] == ["FY2024"]


def test_a_year_recast_without_its_quarters_does_not_distort_the_fourth():
    found = financials(
        fact("Revenues", "2023-01-01..2023-09-30", 75, "2023-11-01", "10-Q"),
        fact("Revenues", FY23, 100, "2024-02-20"),
        fact("Revenues", FY23, 60),
    )
    assert (found.years[0].values["revenue"], found.quarters[0].values["revenue"]) == (60, 25)


def test_a_translation_for_convenience_is_not_the_reporting_currency():
    yuan = [fact("Revenue", year, 700, form="20-F", unit="CNY") for year in (FY23, FY24)]
    found = financials(*yuan, fact("Revenue", FY24, 100, form="20-F"), taxonomy="ifrs-full")
    assert (found.currency, found.years[0].values["revenue"]) == ("CNY", 700)


def test_an_insurers_small_cost_of_goods_gives_no_gross_profit():
    stated = {"Revenues": 400, "CostOfGoodsAndServicesSold": 46, "OperatingIncomeLoss": 32}
    assert "gross_profit" not in financials(*(fact(t, FY24, v) for t, v in stated.items())).years[0].values


def test_a_reverse_split_is_adjusted_for():
    def year(period, filed, per_share):
        earnings = fact("EarningsPerShareDiluted", period, per_share, filed, unit="USD/shares")
        return fact("NetIncomeLoss", period, -100, filed), earnings

    found = financials(
        *year("2022-01-01..2022-12-31", "2024-02-20", -0.3),
        *year(FY23, "2024-02-20", -0.5),
        *year(FY23, "2025-02-20", -10),
    )
    assert [period.values["diluted_eps"] for period in found.years] == [-10, -6]


@pytest.mark.parametrize(
    ("period", "fy", "label"),
    [
        ("2024-02-04..2025-02-01", 2024, "FY2024"),
        ("2024-02-04..2025-02-01", 2025, "FY2025"),
        ("2022-01-03..2023-01-01", 2022, "FY2022"),
    ],
)
def test_a_year_is_named_as_the_company_names_it(period, fy, label):
    assert financials(fact("Revenues", period, 1, "2025-03-20", fy=fy)).years[0].label == label


@given(
    first=st.dates(date(2015, 1, 1), date(2022, 1, 1)),
    weeks=st.sampled_from(
        [(13, 13, 13, 13), (14, 13, 13, 13), (12, 12, 12, 16), (12, 12, 12, 17), (16, 12, 12, 12)]
    ),
    amounts=st.lists(st.integers(-(10**12), 10**12), min_size=4, max_size=4),
)
def test_quarters_are_recovered_from_year_to_date_figures_on_any_calendar(first, weeks, amounts):
    ends = [first + timedelta(weeks=sum(weeks[: n + 1]), days=-1) for n in range(4)]
    found = financials(
        *(
            fact("NetIncomeLoss", f"{first}..{end}", sum(amounts[: n + 1]), str(end + timedelta(30)), form)
            for n, (end, form) in enumerate(zip(ends, ["10-Q"] * 3 + ["10-K"], strict=True))
        )
    )
    assert [(q.label, q.end, q.values["net_income"]) for q in reversed(found.quarters)] == [
        (f"Q{n + 1} {found.years[0].label}", ends[n], amounts[n]) for n in range(4)
    ]


@pytest.mark.parametrize(
    ("ticker", "as_of", "figures"),
    [
        ("MCD", "2026-05-01", {("FY2025", "debt"): 39_973e6, ("FY2024", "debt"): 38_424e6}),
        ("MCD", "2025-03-01", {("FY2024", "debt"): 38_424e6}),
        ("PG", "2014-09-01", {("FY2014", "revenue"): 83_062e6, ("FY2012", "revenue"): 82_006e6}),
        ("KPRX", "2026-05-01", {("Q2 FY2025", "diluted_eps"): -0.54, ("Q3 FY2025", "diluted_eps"): 0.01}),
        ("KHC", "2025-09-01", {("Q2 FY2025", "impairments"): 9_266e6}),
        ("KHC", "2026-05-01", {("Q2 FY2025", "goodwill_impairment"): 6_694e6}),
        (
            "AMC",
            "2025-09-01",
            {
                ("FY2024", "interest_expense"): 443.7e6,
                ("FY2024", "lease_liabilities"): 4_152.5e6,
                ("Q2 FY2025", "diluted_shares"): 433_144_000,
            },
        ),
    ],
)
def test_the_identities_choose_among_misleading_tags(awkward, ticker, as_of, figures):
    periods = {period.label: period.values for period in from_mirror(awkward, ticker, as_of).shown}
    assert {(label, metric): periods[label][metric] for label, metric in figures} == figures


def test_capital_spending_takes_in_investment_property(mirror):
    assert from_mirror(mirror, "LPA", "2025-09-01").years[0].values["capital_spending"] == 27_080_732


def test_a_banks_loans_are_before_its_allowance(mirror):
    values = from_mirror(mirror, "JPM", "2026-02-14").years[0].values
    assert (values["loans"], values["loan_loss_allowance"]) == (1_493_429e6, 25_765e6)


def test_the_trailing_twelve_months_are_the_last_four_quarters(mirror):
    trailing = from_mirror(mirror, "NVDA", "2025-09-01").trailing
    assert (trailing.start, trailing.end) == (date(2024, 7, 29), date(2025, 7, 27))
    assert (trailing.values["revenue"], trailing.values["net_income"]) == (165_218e6, 86_597e6)


def left_out(*facts):
    return [(each.period, each.metric) for each in financials(*facts).left_out]


def revenues(first=25, year=100):
    spans = {
        "01-01..2024-03-31": first,
        "04-01..2024-06-30": 25,
        "07-01..2024-09-30": 25,
        "01-01..2024-09-30": 75,
    }
    quarterly = [
        fact("Revenues", f"2024-{span}", value, "2024-11-01", "10-Q") for span, value in spans.items()
    ]
    return [*quarterly, fact("Revenues", FY24, year), fact("NetIncomeLoss", FY24, 1)]


def test_revenue_that_does_not_add_up_is_left_out_on_the_side_that_is_wrong():
    assert left_out(*revenues()) == []
    assert left_out(*revenues(year=30)) == [("FY2024", "revenue")]
    profit = fact("NetIncomeLoss", "2024-01-01..2024-03-31", 1, "2024-05-01", "10-Q")
    assert left_out(*revenues(first=25_000), profit) == [("Q1 FY2024", "revenue")]


def test_a_year_that_was_recast_for_a_disposal_need_not_add_up():
    recast = fact("Revenues", FY23, 90, "2024-02-20"), fact("Revenues", FY23, 28)
    assert left_out(*revenues(year=30), *recast) == []


@pytest.mark.parametrize(
    ("per_share", "shares", "preferred", "wrong"),
    [
        (2, 5e6, 0, []),
        (0.2, 5e6, 9e6, []),
        (2, 5, 0, ["diluted_shares"]),
        (80, 5e6, 0, ["diluted_eps"]),
        (-2, 5e6, 0, ["diluted_eps", "net_income"]),
    ],
)
def test_earnings_per_share_times_shares_is_about_net_income(per_share, shares, preferred, wrong):
    assert left_out(
        fact("Revenues", FY24, 1e8),
        fact("NetIncomeLoss", FY24, 1e7),
        fact("DividendsPreferredStock", FY24, preferred),
        fact("EarningsPerShareDiluted", FY24, per_share, unit="USD/shares"),
        fact("WeightedAverageNumberOfDilutedSharesOutstanding", FY24, shares, unit="shares"),
    ) == [("FY2024", metric) for metric in wrong]


def test_a_part_that_exceeds_its_total_is_left_out():
    balances = fact("Assets", "2024-12-31", 100), fact("InventoryNet", "2024-12-31", 9000)
    assert left_out(fact("Revenues", FY24, 1), *balances) == [("FY2024", "inventory")]


@pytest.fixture
def reorganised(tmp_path, cache):
    """A mirror in which NEW took over from CIK 7, and has filed one quarterly report."""

    def build(sender, comparatives):
        old = [fact(tag, "2024-12-31", 50) for tag in BALANCES] + [fact("Revenues", FY24, 100)]
        new = [fact(tag, "2024-12-31", comparatives, "2025-05-01", "10-Q") for tag in BALANCES]
        new += [fact("Revenues", "2025-01-01..2025-03-31", 30, "2025-05-01", "10-Q")]
        files = {"files/company_tickers.json": {"0": {"cik_str": 8, "ticker": "NEW", "title": "New"}}}
        for cik, by, facts in ((7, 7, old), (8, sender, new)):
            tags = {t: {"units": {u: [row | {"accn": f"{by:010}-25-{cik}"}]}} for t, u, row in facts}
            files[f"api/xbrl/companyfacts/CIK{cik:010}.json"] = {
                "entityName": "Old",
                "facts": {"us-gaap": tags},
            }
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(json.dumps(content))
        return Edgar(Sources(sec_url=str(tmp_path)), cache)

    return build


@pytest.mark.parametrize(
    ("sender", "comparatives", "named", "ciks"),
    [(7, 50, None, (8, 7)), (7, 3, None, (8,)), (99, 50, None, (8,)), (99, 50, 7, (8, 7)), (99, 3, 7, (7,))],
)
def test_a_predecessor_is_joined_only_if_it_kept_the_same_books(
    reorganised, sender, comparatives, named, ciks
):
    edgar = reorganised(sender, comparatives)
    found = fetch_financials(find_company("NEW", edgar, named), date(2025, 9, 1), edgar)
    assert found.ciks == ciks
    assert (bool(found.latest_year), bool(found.quarters)) == (7 in ciks, 8 in ciks)
