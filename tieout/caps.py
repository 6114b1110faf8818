"""Caps on spending, as people type them."""

import re
from typing import Annotated

from pydantic import BeforeValidator, Field


def _dollars(typed: object) -> object:
    return typed.strip().removeprefix("$") if isinstance(typed, str) else typed


def _tokens(typed: object) -> object:
    """A count has no fraction, so the mark in 200.000 can only part thousands."""
    is_grouped = isinstance(typed, str) and re.fullmatch(r"\d{1,3}([,.'\s]\d{3})+", typed.strip())
    return re.sub(r"\D", "", str(typed)) if is_grouped else typed


Dollars = Annotated[float, Field(ge=0), BeforeValidator(_dollars)]
Tokens = Annotated[int, Field(ge=0), BeforeValidator(_tokens)]
