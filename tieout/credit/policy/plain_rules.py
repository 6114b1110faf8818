"""Limits in their plain form, such as "LTV must not exceed 65%", read by code. All else is listed as unread."""

import re
from collections.abc import Iterator, Sequence

from tieout.credit.deal.glossary import Measure, glossary, labelled, parsed
from tieout.credit.deal.lines import LABELLED, Line, lines_of
from tieout.credit.deal.numbers import typed_amount
from tieout.credit.papers import Citation, Paper
from tieout.credit.policy.headings import singular
from tieout.credit.policy.records import BOUNDS, Definition, Policy, Rule, SetAside, Threshold
from tieout.text.figures import figures_in
from tieout.text.markup import plain

UNREAD = "It is not a limit in plain form, and the embedded model cannot read it."
# Past this many, binding sentences are listed apart, so that they do not bury the matrix.
_MOST_QUESTIONS = 20
_LONGEST = 300
_AMOUNT = "Loan amount"

_NUMBERING = re.compile(r"^(?:(?:Part|Section|Chapter) \w{1,3}\b|[A-Z]?\d[\d.]*(?=[ .]|$))?[.: ]*")
# The exact labels of a limit itself, and of its level.
_OF_A_LIMIT = ("", "limit", "threshold", "maximum", "minimum", "hard", "soft")

_MODAL = r"(?:must|shall|should|may(?= not)|can(?= ?not)|(?:is|are)(?= not to)) ?"
_MORE, _LESS = "(?:(?:more|greater|higher|longer) than|above)", "(?:(?:less|lower) than|below|under)"
_SIGNS = {
    "at most": rf"(?:at most|up to|not? {_MORE}|not to exceed|(?:a )?max(?:imum|\.)?(?: of)?) |(?:≤|<=) ?",
    "at least": rf"(?:at least|not? {_LESS}|(?:a )?min(?:imum|\.)?(?: of)?) |(?:≥|>=) ?",
}
_VERBS = {
    "at most": rf"{_MODAL}(?:not (?:to )?(?:exceed|be {_MORE}) |be (?:{_SIGNS['at most']}))"
    r"|(?:is|are) (?:limited to|capped at) ",
    "at least": rf"{_MODAL}(?:not (?:to )?(?:be|fall) {_LESS} |be (?:{_SIGNS['at least']}))",
    "below": rf"{_MODAL}be {_LESS} ",
    "above": rf"{_MODAL}(?:exceed|be {_MORE}) ",
}
_AFTER = {"at most": "max(?:imum)?|or (?:less|lower)", "at least": "min(?:imum)?|or (?:more|higher)"}
_HAVE = rf"(?:the )?(?:borrower|applicant|(?P<who>sponsor|guarantor))s? {_MODAL}(?:have|maintain) an? "
_FIGURE = "(?P<figure>.+?)"
_FORMS = [
    (bound, re.compile(rf"(?i)(?:[\d.()]+ )?(?:for (?P<scope>[^,]+), )?{form}\.?"))
    for bound, form in (
        *((bound, rf"(?P<label>.+?) (?:{verbs}){_FIGURE}") for bound, verbs in _VERBS.items()),
        *((bound, rf"{_HAVE}(?P<label>.+?) of (?:{signs}){_FIGURE}") for bound, signs in _SIGNS.items()),
        *((bound, rf"(?P<label>[^:]+): (?:{signs}){_FIGURE}") for bound, signs in _SIGNS.items()),
        *((bound, rf"(?P<label>[^:]+): {_FIGURE} (?:{words})") for bound, words in _AFTER.items()),
        ("at most", rf"(?:the |our )?max(?:imum|\.)? (?P<label>.+?)(?::| is| of|(?= \W?\d)) {_FIGURE}"),
        ("at least", rf"(?:the |our )?min(?:imum|\.)? (?P<label>.+?)(?::| is| of|(?= \W?\d)) {_FIGURE}"),
        *(
            (bound, rf"(?:an? )?(?P<label>[^:]+?) of (?:{signs}){_FIGURE} is required")
            for bound, signs in _SIGNS.items()
        ),
        *((bound, rf"(?P<label>.+?) {_MODAL}be {_FIGURE} (?:{words})") for bound, words in _AFTER.items()),
        ("at most", rf"no (?P<label>loan|facility) (?:may|shall) exceed {_FIGURE}"),
        ("at most", rf"(?P<label>.+?) (?P<limit>limit)(?::| is) {_FIGURE}"),
    )
]
# A bare "limit" on any other measure may be a floor.
_CEILINGS = ("ltv", "ltc", "ltgdv", "leverage", "net_leverage", "tenor", "amortisation", "amount")
_LOANS = re.compile(r"(?i)(?:(?P<kind>[\w -]+) )?(?:loans|facilities)")
_FOR = re.compile(r"(?i)(?:[\d.()]+ )?for ")
_RANGE = re.compile(
    r"(?i)(?:[\d.()]+ )?(?P<label>loans|facilities|(?:loan|finance|facility|ticket) (?:size|amount)s?)"
    r"(?::| of| from| range from) (?P<low>.+?) (?:-|–|to|up to) (?P<high>.+?)\.?"
)
# The moment at which every measure is tested anyway.
_AT_CLOSING = re.compile(
    r",? (?:at clos(?:e|ing)|including (?:our|the (?:new|proposed)) (?:loan|facility)),?$"
)
_SHARE = re.compile(r"(?i)(?P<figure>.+?(?:%|x| times))(?: of)? (?P<base>\D+)")
_SIZE = re.compile(r"(?i)(?:loans|facilities) (?P<bound>above|over|below|under|up to) (?P<figure>.+)")
_SIZES = {"over": "above", "under": "below", "up to": "at most"}
_BINDING = re.compile(
    r"(?i)\b(?:must|shall|should|may not|do not|will not|required?|requires|prohibited)\b(?![\"”])"
)
_DEFINES = re.compile(
    r"(?i)(?P<label>.+?) (?:means|is (?:defined|calculated|measured) (?:as|on)) (?P<sum>.+?)\.?"
)


def plain_rules(paper: Paper) -> Policy:
    rules, definitions, unread, bands = [], [], [], []
    # An unread sentence may confine a limit in its paragraph, or make an exception to it.
    confined: list[range] = []
    for line in lines_of(paper, _confines):
        passage = line.passage
        if _are_bands(passage.cells):
            bands.append(
                SetAside(passage=_cited(line), reason="Bands that grade a figure, and set no limit.")
            )
            continue
        for statement in _statements(line):
            words, at = statement[0][0], _cited(line)
            if found := next(filter(None, (_limits(each, above, at) for each, above in statement)), []):
                rules += found
            elif (defined := _DEFINES.fullmatch(words)) and (measure := _measure(defined["label"])):
                definitions.append(Definition(measure=measure.name, rule=at))
            elif (binds := bool(_BINDING.search(f"{passage.lead} {words}"))) or figures_in(words):
                unread.append((at, binds))
            is_heading = singular(_unnumbered(words)) in ("", *map(singular, line.above))
            if words.endswith(".") and not (found or passage.cells or is_heading):
                confined.append(range(passage.start, passage.end))
    doubt = {"doubt": "a sentence beside it went unread, and may confine it"}
    rules = [
        rule.model_copy(update=doubt) if any(rule.rule.start in each for each in confined) else rule
        for rule in rules
    ]
    binding = list(dict.fromkeys(at for at, binds in unread if binds))
    asked = binding if len(binding) <= _MOST_QUESTIONS else []
    rules += [
        Rule(
            criterion=at.section or "Further rule",
            rule=at,
            level="SHOULD" if "should" in at.quote else "MUST",
        )
        for at in asked
    ]
    left = dict.fromkeys(at for at, _ in unread if at not in asked)
    return Policy(
        rules=tuple(sorted(rules, key=lambda rule: rule.rule.start)),
        definitions=tuple(definitions),
        set_aside=(*bands, *(SetAside(passage=at, reason=UNREAD, unread=True) for at in left)),
    )


def defined_formula(definition: Definition) -> str:
    """For one label divided by another. Blank for any other definition."""
    defined = _DEFINES.fullmatch(definition.rule.quote)
    sides = [labelled(each) for each in defined["sum"].split(" divided by ")] if defined else []
    return f"{sides[0][0].name} / {sides[1][0].name}" if len(sides) == 2 and all(sides) else ""


def _are_bands(cells: Sequence[str]) -> bool:
    """Whether a row has both sides of one figure, as a scorecard's "≤ 75% | > 75%" does."""
    under, over = (
        {figure.size for cell in cells if cell.startswith(signs) for figure in figures_in(cell)}
        for signs in (("<", "≤"), (">", "≥"))
    )
    return bool(under & over)


def _cited(line: Line) -> Citation:
    span = {"quote": plain(line.words), "start": line.start, "end": line.end}
    return Citation.of(line.passage).model_copy(update={} if line.passage.cells else span)


def _statements(line: Line) -> Iterator[list[tuple[str, Sequence[str]]]]:
    """For the sentence or for each cell, the ways to put it as "label: limit", each with what confines it."""
    above, cells = line.above, [plain(each) for each in line.passage.cells]
    if not cells:
        words = plain(line.words)
        ways: list[tuple[str, Sequence[str]]] = [(words, above)]
        if above and (pair := LABELLED.fullmatch(words)):
            # The label may stand over its list: "Maximum LTV by sector:", and then "Office: 65%".
            label = re.sub(r" by [\w ]+$|(?<=ratio)s$", "", _unnumbered(above[-1]).rstrip(":"))
            ways += [
                (f"{label}: {pair['label']} {pair['value']}", above[:-1]),
                (f"{label}: {pair['value']}", (*above[:-1], pair["label"])),
            ]
        yield ways
        return
    headers, whole = [*line.passage.headers, *[""] * len(cells)], _cited(line)
    # A first cell that is a figure may be a band of the loan's size, which confines the rest.
    is_band = bool(figures_in(cells[0])) and (
        not _limits(first := f"{headers[0]}: {cells[0]}", (), whole)
        or _limits(first, (), whole)[0].criterion == _AMOUNT
    )
    row = [*above, *[f"{headers[0]} {cells[0]}"] * is_band, *["the row above"] * (not cells[0])]
    for at in range(len(cells) > 1 and (is_band or not figures_in(cells[0])), len(cells)):
        cell, header, left = cells[at], headers[at], cells[max(at - 1, 0)]

        def beside(*used: int, at: int = at) -> list[str]:
            return [
                *row,
                *(each for i, each in enumerate(cells) if i not in (at, *used) and not figures_in(each)),
            ]

        yield [
            (f"{left}: {cell}", [*beside(at - 1), header]),
            (f"{header}: {cell}", beside()),
            (f"{cells[0]}: {cell}", [*beside(0), header]),
            (f"{left} {header}: {cell}", beside(at - 1)),
        ]


def _limits(words: str, above: Sequence[str], at: Citation) -> list[Rule]:
    """One limit, the two ends of a range, or two limits joined by "and". None unless all of it is read."""
    if len(words) > _LONGEST or not (figures_in(words) or re.search(r"year|month", words)):
        return []
    if rule := _limit(words, above, at):
        return [rule]
    if ends := _RANGE.fullmatch(words):
        # In "$5 to $80 million", the scale stands only at the far end.
        if not (low := typed_amount(ends["low"], "money")) or low.number < 1000:
            return []
        parts = [f"Minimum {ends['label']}: {ends['low']}", f"Maximum {ends['label']}: {ends['high']}"]
    else:
        parts = [] if _FOR.match(words) else re.split(r",? and |; ", words)
    rules = [rule for each in parts if (rule := _limit(each, above, at))]
    # The first half's subject, as in "hotel loans", may hold for the second.
    is_alike = len({(each.applies_to, each.party) for each in rules}) == 1
    return rules if len(rules) == len(parts) and is_alike else []


def _limit(words: str, above: Sequence[str], at: Citation) -> Rule | None:
    for bound, form in _FORMS:
        if not (match := form.fullmatch(words)):
            continue
        loans, named = _LOANS.fullmatch(match["label"]), match.groupdict()
        measure = glossary()["amount"] if loans else _measure(match["label"])
        if not measure or not (test := _threshold(measure, bound, match["figure"])):
            continue
        if named.get("limit") and test.measure not in _CEILINGS:
            continue
        size = _SIZE.fullmatch(scope := match["scope"] or "")
        when = size and _threshold(
            glossary()["amount"], _SIZES.get(size["bound"], size["bound"].lower()), size["figure"]
        )
        headings = [*above, loans["kind"] or "" if loans else ""]
        party = parsed(f"{named.get('who') or ''} {match['label'].lower().removeprefix('the ')}").party
        kinds = [each for each in map(_unnumbered, headings) if _confines(each) and singular(each) != party]
        kinds = [each for each in kinds if singular(each) != singular(scope)]
        is_soft = re.search(r"(?i)\bshould\b", words) or "Soft" in above
        return Rule(
            criterion=_AMOUNT if test.measure == "amount" else glossary()[test.measure].label,
            level="SHOULD" if is_soft else "MUST",
            rule=at,
            test=test,
            party=party,
            applies_to="; ".join(dict.fromkeys(filter(None, (*kinds, scope)))),
            when=(when,) if when else (),
        )
    return None


def _confines(heading: str) -> bool:
    """Any heading may name a kind of deal, unless it is the exact label of a measure or of a limit."""
    heading = _unnumbered(heading)
    words = singular(heading)
    return not (_measure(heading) or _measure(words) or words in (*_OF_A_LIMIT, "pricing"))


def _unnumbered(heading: str) -> str:
    return _NUMBERING.sub("", heading)


def _measure(label: str) -> Measure | None:
    """That of an exact label, which its own initials may follow in brackets."""
    found = parsed(_AT_CLOSING.sub("", re.sub(r" \([A-Z]{2,5}\)", "", label)).lower().removeprefix("the "))
    return next((each for each in found.measures if each.unit != "words"), None)


def _threshold(measure: Measure, bound: str, words: str) -> Threshold | None:
    """Only for a figure that stands alone: any word beside it may be an exception."""
    if share := _SHARE.fullmatch(words):
        # "70% of the market value" is a limit on the ratio of the two.
        formulas = {f"{measure.name} / {each.name}" for each in labelled(share["base"])}
        ratio = next((each for each in glossary().values() if formulas & set(each.formulas)), None)
        return _threshold(ratio, bound, share["figure"]) if ratio else None
    words = re.sub(r"(?: to |:)1(?:\.0+)?$", "", words)
    figures = figures_in(words)
    is_alone = len(figures) == 1 and words == figures[0].text
    amount = (
        typed_amount(words, measure.unit)
        if is_alone or re.fullmatch(r"\w+ (?:year|month)s?", words)
        else None
    )
    if not amount or amount.unscaled or bound not in BOUNDS:
        return None
    side, strict = BOUNDS[bound]
    return Threshold(measure=measure.name, bound=side, strict=strict, number=amount.number, unit=amount.unit)
