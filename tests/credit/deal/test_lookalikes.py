"""Figures that read like one of the deal's terms, and are not."""

from decimal import Decimal

import pytest

from tests.credit.deal.conftest import HEAD

BUDGET = (
    "| Item | Amount |\n|---|---|\n| Land | £4,000,000 |\n| Works | £9,000,000 |\n| Total | £13,000,000 |"
)
EXPOSURE = "| | Existing | Proposed | Total |\n|---|---|---|---|\n| Term loan | £2m | £10m | £12m |"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Another bank has offered them 6.9% fixed.", "fixed_rate"),
        ("Its house bank charges SONIA + 1.60%.", "margin"),
        ("Rate: Lender's index + 2.50%", "fixed_rate"),
        ("Index: Prime - 7.50%", "margin"),
        ("The office has an EPC rating of C.", "rating"),
        ("A shop across the street was valued at £31m.", "value"),
        ("The sponsor's wider portfolio has an LTV of 48%.", "ltv"),
        ("It bought the park in 2016 for a purchase price of £8m.", "cost"),
        ("A 20% fall in value would take the LTV to 74%.", "ltv"),
        ("It will repay a loan from Big Bank, which is priced at SONIA + 3.40%.", "margin"),
        ("Equity: £5.3m cash and £3.1m land", "equity"),
        ("The taproom alone had EBITDA of £400,000.", "ebitda"),
        ("| £m | 9 mos. 2025 |\n|---|---|\n| EBITDA | 2.7 |", "ebitda"),
        ("They are aiming for turnover of £6m.", "revenue"),
        ("Excluding a freight charge, EBITDA was £3.3m.", "ebitda"),
        ("Key principal: Ann Roe (net worth £22m; liquidity £3m)", "liquidity"),
        ("Interest rate: 0.95% per month", "fixed_rate"),
        ("The bonds it issued in 2019 carry a coupon of 4%.", "fixed_rate"),
        ("Gross margin: 42%", "margin"),
        ("The PPA has a term of 15 years.", "tenor"),
        ("Revenue for the six months to June 2025 was £12m and EBITDA was £2m.", "ebitda"),
        ("Once the new plant is running, EBITDA will be £9m.", "ebitda"),
        ("The borrower believes the property is worth £30m.", "value"),
        ("Senior leverage is 4.0x.", "leverage"),
        ("| £m | North | South |\n|---|---|---|\n| EBITDA | 2.0 | 2.6 |", "ebitda"),
        ("Net operating income\n3,975,000\n4,150,000", "noi"),
        pytest.param("Interest rate: " + "$1 " * 2000, "pricing", id="a row of numbers"),
        ("Personal financial statement\n\nTotal assets: £3m\nNet worth: £1.8m", "net_worth"),
    ],
)
def test_anothers_figure_or_a_wish_is_no_term(read, text, name):
    assert read(HEAD + text).term(name) is None


@pytest.mark.parametrize(
    ("text", "name", "number"),
    [
        (f"## Development budget\n\n{BUDGET}", "amount", 10_000_000),
        (f"## Development budget\n\n{BUDGET}", "cost", 13_000_000),
        (f"## Uses\n\n{BUDGET}", "cost", 13_000_000),
        (EXPOSURE, "amount", 10_000_000),
        ("The sponsor closed a £300m loan last month.", "amount", 10_000_000),
        ("We are seeking £4m of a £10m loan.", "amount", 10_000_000),
        ("Tenor: Construction + 5 years (6.5 years)", "tenor", 78),
        ("Request: Term loan of £10m, 8 years, amortising", "tenor", 96),
        ("Term/Amort: 10/30", "amortisation", 360),
        ("Term: 3+1+1", "tenor", 36),
        ("Tenor (months): 84", "tenor", 84),
        ("LTV (as-is / as-stabilized): 68.9% / 57.4%", "ltv", "0.689"),
        ("EBITDA: £4m (2024: £6m)", "ebitda", 4_000_000),
        ("The property was valued at £26m in 2021 and at £20m in 2025.", "value", 20_000_000),
        (
            "(000s omitted)\n\n| | Jun 2024 close | Jun 2025 close |\n|---|---|---|\n| Net sales | 410 | 470 |",
            "revenue",
            470_000,
        ),
        (
            "Date: May 2025\n\n| £m | 2024 | 2025 |\n|---|---|---|\n| EBITDA | 2.0 | 2.6 |",
            "ebitda",
            2_000_000,
        ),
        ("| Value | LTV | NOI |\n|---|---|---|\n| £20m | 50% | £1.1m |", "value", 20_000_000),
        ("Initial funding: £8m", "amount", 10_000_000),
        ("It originally asked for £14m.", "amount", 10_000_000),
        ("Rate: Lender's index + 2.50%", "margin", "0.025"),
        ("Rate: Prime minus 0.50% per annum", "margin", "-0.005"),
        ("Rate: WSJ Prime - 0.25%", "margin", "-0.0025"),
        ("Rate: Prime -0.25%", "margin", "-0.0025"),
        ("The loan is priced at 50 bps below prime.", "margin", "-0.005"),
        ("Amortization: 2 years IO, then 30 years", "amortisation", 360),
        ("Amortization: Interest-only for 24 months, followed by 25 years", "amortisation", 300),
        ("Amortization: 30 years, interest-only for the first two", "amortisation", 360),
        ("Debt/EBITDA: 1.2x (2.4x pro forma)", "leverage", "2.4"),
        ("Guarantor\nNet worth: £6m\n\nBorrower Financials (FY2023)\nNet worth: £4m", "net_worth", 4_000_000),
        ("EBITDA was negative £150,000.", "ebitda", -150_000),
        ("| £m | 12/31/2024 | 9/30/2025 |\n|---|---|---|\n| EBITDA | 3.3 | 2.7 |", "ebitda", 3_300_000),
        ("Sales declined £2.1m to £31.4m.", "revenue", 31_400_000),
        ("EBITDA was down £0.6m at £2.9m.", "ebitda", 2_900_000),
        ("Debt service, including the new loan, is £290,000.", "debt_service", 290_000),
        ("It could be worth £24m, but the appraisal came in at £19.8m.", "value", 19_800_000),
        ("| £m | FY2024 | LTM Sep-25 |\n|---|---|---|\n| Revenue | 32.0 | 33.5 |", "revenue", 33_500_000),
        ("| £m | FY2024 | T-12 |\n|---|---|---|\n| Revenue | 32.0 | 33.5 |", "revenue", 33_500_000),
        (
            "LTV: 77% (maximum 80%)\n\nCash flow\n\n| £m | FY2024 |\n|---|---|\n| EBITDA | 4.0 |",
            "ebitda",
            4_000_000,
        ),
    ],
)
def test_the_deals_own_figure_stands_undisputed(read, text, name, number):
    term = read(HEAD + text).term(name)
    assert (term.number, term.disputed) == (Decimal(number), False)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Pricing: SONIA + 3%\n\nThe broker mentioned 6.9% fixed.", "fixed_rate"),
        ("| | Option A | Option B |\n|---|---|---|\n| Tenor | 5 years | 7 years |", "tenor"),
        ("NOI was £4.9m in 2025 but has fallen to £4.1m.", "noi"),
        ("It includes an £85m unitranche. There is no revolver.", "amount"),
    ],
)
def test_one_of_two_readings_is_never_taken_silently(read, text, name):
    assert read(HEAD + text).term(name).disputed


def test_a_range_of_rates_gives_no_number(read):
    assert read(HEAD + "Rate: 5.5% to 6.5%").term("fixed_rate").number is None


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            'Skua Wind Limited (the "Project Company") wants a loan.\n\nBorrower: The Project Company',
            "Skua Wind Limited",
        ),
        ("Borrower: Ashgrove (Mill Lane) Limited, an SPV", "Ashgrove (Mill Lane) Limited"),
        ("# Credit application: Penrose Haulage Ltd", "Penrose Haulage Ltd"),
        ("Tanneurs Invest owns an office. It is seeking a loan.", "Tanneurs Invest"),
    ],
)
def test_the_borrower_is_named_in_full(read, text, name):
    assert read(f"{text}\n\nLoan amount: £10m").term("borrower").value == name


def test_a_shell_borrowers_figures_are_those_of_the_business_that_it_buys(read):
    text = "Borrower: Mistral BidCo SAS\n\nLoan amount: €96m\n\nIt is buying Logiflux SAS. Logiflux had EBITDA of €14m."
    assert read(text).term("ebitda").number == 14_000_000
    assert read(text.replace("BidCo", "Software")).term("ebitda") is None
