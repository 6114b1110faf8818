import pytest

from tieout.briefs.feeds.subject import Subject
from tieout.briefs.sec.companies import Company


@pytest.mark.parametrize(
    ("ticker", "name", "about", "not_about"),
    [
        ("AAPL", "Apple Inc.", "Apple's iPhone sales slow in China", "Apple Harvest Lifts Growers' Profits"),
        ("AAPL", "Apple Inc.", "Buffett trims AAPL stake", "An apple a day for investors"),
        ("V", "VISA INC.", "Visa profit beats forecasts", "H-1B Visa Fees Hit Company Profits"),
        ("V", "VISA INC.", "Is $V a buy?", "A V-shaped recovery in stocks"),
        ("TGT", "TARGET CORP", "Target cuts its sales outlook", "Analyst Raises Nvidia Price Target"),
        ("AI", "C3.ai, Inc.", "C3.ai names a new chief", "AI stocks rally"),
        ("SNOW", "Snowflake Inc.", "Why (NYSE: SNOW) fell", "SNOW CLOSES STORES"),
        ("MRVL", "Marvell Technology, Inc.", "Marvell wins a custom chip deal", "Andrew Marvell at 400"),
        ("GOOGL", "Alphabet Inc.", "Google loses antitrust case", "An Alphabet Soup of Regulators"),
        ("MCD", "MCDONALDS CORP", "McDonald's raises prices", "Old McDonald had a farm"),
        ("DLR", "DIGITAL REALTY TRUST, INC.", "Digital Realty opens in Rome", "Digital sales rise"),
        ("AMZN", "AMAZON COM INC", "Amazon announces layoffs", "Amazon deforestation results"),
        ("BAC", "BANK OF AMERICA CORP /DE/", "Bank of America hires", "Bank of England holds"),
        ("SCHW", "SCHWAB CHARLES CORP", "Charles Schwab names a new chief", "Klaus Schwab leaves Davos"),
        ("SCHW", "SCHWAB CHARLES CORP", "Schwab profit jumps", "King Charles opens a bank"),
        ("DHI", "HORTON D R INC /DE/", "D.R. Horton builds fewer homes", "Tim Horton sales rise"),
        ("TROW", "PRICE T ROWE GROUP INC", "T. Rowe Price sees outflows", "Price cuts lift sales"),
        ("JBHT", "HUNT J B TRANSPORT SERVICES INC", "J.B. Hunt warns on freight", "Hunt for profits"),
        ("ORLY", "O REILLY AUTOMOTIVE INC", "O'Reilly Automotive expands", "Reilly sells shares"),
        ("NVO", "NOVO NORDISK A S", "Novo Nordisk cuts prices", "A de novo bank opens"),
        (
            "PGR",
            "PROGRESSIVE CORP/OH/",
            "Progressive's profit jumps",
            "Progressive lawmakers target buybacks",
        ),
        ("AIG", "AMERICAN INTERNATIONAL GROUP, INC.", "American International sells", "American stocks fall"),
    ],
)
def test_news_of_the_company_is_told_from_its_namesakes(ticker, name, about, not_about):
    subject = Subject.of(Company(ticker=ticker, name=name))
    assert subject.is_in(about)
    assert not subject.is_in(not_about)


def test_a_company_unknown_to_the_sec_is_named_by_the_brief_that_came_with_it():
    company = Company(ticker="MONC.MI")
    assert Subject.of(company, "# Report: Moncler S.p.A. (MONC.MI)").search_terms == ("Moncler",)
    assert Subject.of(company, "Revenue rose.").search_terms == ("MONC.MI",)
