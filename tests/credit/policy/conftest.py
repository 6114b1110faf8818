from decimal import Decimal

import pytest

from tieout.credit.deal.records import Analysis, Term
from tieout.credit.papers import Citation, Paper
from tieout.credit.policy import check_deal, read_policy
from tieout.credit.policy.figures import quantities_in
from tieout.store import Folder

WORDS = ("borrower", "industry", "product", "purpose", "repayment", "security", "rating", "guarantor")


def term(name, value, source="teaser.md", quote="", **more):
    read = [] if name in WORDS else quantities_in(value)[:1]
    figure = {"number": Decimal(read[0].number), "unit": read[0].unit} if read else {}
    citation = Citation(source=source, page=1, quote=quote or f"{name}: {value}", start=1, end=9)
    return Term(name=name, label=name, value=value, citation=citation, **figure, **more)


def deal(*terms, conflicts=(), **values):
    return Analysis(terms=(*terms, *(term(*each) for each in values.items())), conflicts=conflicts)


def office(*terms, **values):
    usual = {"product": "Real estate investment loan", "purpose": "Refinance an office building"}
    return deal(*terms, **usual | {"amount": "$42m", "value": "$60m", "noi": "$4.2m"} | values)


def guidelines(text, name="policy.md"):
    return (Paper(name=name, role="guidelines", text=text),)


class Unasked:
    """The embedded model's model, where code must do without it."""

    small = True


@pytest.fixture
def shelf(tmp_path):
    return Folder(tmp_path / "shelf")


@pytest.fixture
def checked(shelf):
    def check(text, analysis, model=None, papers=()):
        policy = read_policy(guidelines(text), Unasked(), shelf, print)
        return check_deal(analysis, policy, papers, model or Unasked(), print)

    return check
