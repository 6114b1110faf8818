"""What the readers recognise in text: amounts, periods, units and list markers."""

import re

from tieout.text.months import MONTH

_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹₩]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR)"

AMOUNT = re.compile(
    rf"[-−–+(~<>≤≥\s]{{0,4}}{_CURRENCY}?[-−–+(\s]{{0,4}}\.?\d(?:[\d.,'’\s]{{0,30}}\d)?\)?\s?"
    rf"(?:[%x×万亿億억]|[kmb]|mm|mn|bn|bps?|pts?|pp|million|billion|{_CURRENCY})?[\s)*⁽⁾⁰¹²³⁴-⁹]*",
    re.I,
)
# Whole numbers are left out: "31-60" more often heads a column than fills one.
RANGE = re.compile(r"(?=.*[.%$])\$?\d[\d.,]{0,12}%?\s?[-–]\s?\$?\d[\d.,]{0,12}[%x]?")
NIL = re.compile(rf"{_CURRENCY}?\s?(?:[-–—−]+|n/?[am]|n\.[am]\.)\s?%?", re.I)
BARE_PERIOD = re.compile(
    r"(?:19|20)\d\d(?:\s?[-–/]\s?(?:\d\d){1,2})?[\s*⁽⁾⁰¹²³⁴-⁹]*(?:\(\d\))?"
    r"|\d\d?[./]\d\d?[./](?:\d\d){1,2}|(?:19|20)\d\d\.\d\d\.\d\d"
)
PERIOD = re.compile(rf"(?<![\d,.])(?:19|20)\d\d(?!\d)|\b(?:FY|[QH][1-4]\b|ended\b|{MONTH}\.? \d)", re.I)
UNIT = re.compile(
    rf"\b(?:in|en)\s+(?:\S+\s+){{0,2}}(?:thousands?|millions?|billions?|milliers|lakhs?|crores?|mio|tsd)\b"
    rf"|{_CURRENCY}\s?(?:['’]?000s?|m|mm|mn|bn|k|(?:thousand|million|billion)s?)\b|单位[:：]|単位[:：]|단위\s?:",
    re.I,
)

# Filings give these a cell of their own, before or after the number that they belong to.
OPENER = re.compile(r"[A-Z]{0,3}[$€£¥₹₩]\s?\(?|\(")
CLOSER = re.compile(r"\)\s?%?|%\s?\)?|\)?\s?(?:pts?|bps)")

# The private-use characters are the bullets of the Symbol and Wingdings fonts.
BULLET = re.compile(r"[•◦▪■●○‣⁃∙·➢►❖\uf0a7\uf0b7\uf0d8\uf076\uf0fc]\s*|[-–−]\s+(?=[^\d\s$€£])")
ENUMERATOR = re.compile(r"\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})[.)]|[⁽⁾⁰¹²³⁴-⁹*†]+")
SECTION_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.?\s+(?=[^\W\d])")
# The divisions of a filing or a contract, outermost first. They are often set like any other heading.
DIVISIONS = (
    re.compile(r"part\s+[IVX]+\b(?!,)", re.I),
    re.compile(r"(?:item\s+\d+(?:\.\d+)?[A-C]?|article\s+[IVX\d]+)\b(?!,)", re.I),
)
SENTENCE_END = re.compile(r"[.!?:;。！？：；][\"”’)]*$")
