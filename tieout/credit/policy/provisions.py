"""What a policy lays down besides limits: who approves, how a ratio is defined, and rules with no number."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tieout.credit.policy.clauses import Clause
from tieout.credit.policy.conditions import above, described, distinct, kinds_in, within
from tieout.credit.policy.figures import quantities_in
from tieout.credit.policy.limits import level_in
from tieout.credit.policy.measures import measures, named_in
from tieout.credit.policy.readings import Reading, sizes
from tieout.credit.policy.records import Authority, Condition, Definition, Duty
from tieout.credit.policy.statements import Bound, Statement, bound_in, statements_in
from tieout.credit.policy.vocabulary import blanked, cues, lexicon, says
from tieout.credit.policy.wording import Wording, thresholds

_NAME_STARTS = re.compile(r".*\b(?:the|an?|by|to|of|from|and|requires?|needs?)\s", re.IGNORECASE)
_FORMULA_ENDS = re.compile(r",? (?:and )?(?:must|shall|should|may not)\b|\)(?! ?/)(?=[^(]*$)|\.?$")
_CRITERIA = {
    "prohibition": "Prohibited activities",
    "accounts": "Financial statements",
    "": "Further requirement",
}


def authorities_in(clause: Clause) -> Iterator[Authority]:
    headers = " ".join(header for header, _ in clause.cells)
    if not says("approval", clause.text, headers, clause.lead, *clause.headings):
        return
    if re.search(r"\b(?:without|unless)\b", clause.text) or named_in(clause.text):
        return
    read = [
        (header, statement)
        for header, text in clause.cells or [("", clause.text)]
        for statement in statements_in(text, quantities_in(text, header, clause.decimal_comma))
    ]
    if all(statement.quantity.measure == "money" for _, statement in read):
        yield from filter(None, (_authority(clause, *each) for each in read))


def definition_in(clause: Clause) -> tuple[Definition, str] | None:
    """With the clause's other words, which may set a limit too."""
    text = ": ".join(cell for _, cell in clause.cells) or clause.text
    for hit in (each for each in named_in(text) if measures()[each.key].over):
        rest = text[hit.end :]
        defined = [each.end for each in cues("defining").find(rest) if len(rest[: each.start].split()) < 5]
        opened = re.match(r"(?: ratio)?[\"”]?(?: \([A-Z]+\))? ?[:=(]", rest, re.IGNORECASE)
        start = defined[0] if defined else opened.end() if opened else len(rest)
        stop = _FORMULA_ENDS.search(rest, start)
        formula = rest[start : stop.start() if stop else None]
        terms = lexicon("terms").find(formula)
        divides = len(terms) > 1 and re.search("/|÷|divided", formula)
        if (defined and (terms or says("basis", formula))) or divides:
            over, under = _halves(formula)
            scope = distinct(each for each in above(clause) if kinds_in(each.words))
            definition = Definition(
                measure=hit.key, rule=clause.citation, over=over, under=under, conditions=scope
            )
            return definition, text[: hit.end] + rest[start + len(formula) :]
    return None


def duty_in(clause: Clause, wording: Wording, readings: Sequence[Reading]) -> Duty | None:
    text, asked = wording.text, sorted(cues("subjects").find(wording.text), key=lambda hit: hit.start)
    prohibits = wording.prohibits and says("prohibited_things", f"{text} {clause.section}")
    # Whatever is said of deals beyond some ratio, one of them must not go by unremarked.
    on_ratio = any(
        end.measure != "amount" or says("negation", text)
        for size in sizes(readings)
        for end in size.thresholds
    )
    if not (prohibits or on_ratio or (says("binding", text) and (asked or sizes(readings)))):
        return None
    subject = "prohibition" if prohibits else asked[0].key if asked else ""
    own = sizes(readings) or within(text)[0]
    return _duty(clause, wording, subject, above(clause) if prohibits else (*wording.conditions, *own))


def unplaced(clause: Clause, wording: Wording) -> Duty:
    """A rule with a figure that code could not hold the deal to. As a row for review, it cannot be overlooked."""
    return _duty(clause, wording, "", wording.conditions)


def _duty(clause: Clause, wording: Wording, subject: str, scope: Iterable[Condition]) -> Duty:
    conditions = distinct(scope)
    return Duty(
        id="",
        criterion=_CRITERIA.get(subject, subject.capitalize()),
        level=level_in(wording.text, *wording.hints),
        rule=clause.citation,
        subject=subject,
        words=clause.text,
        applies_to=described(conditions),
        conditions=conditions,
    )


def _authority(clause: Clause, header: str, statement: Statement) -> Authority | None:
    if clause.cells:
        outer = [cell for _, cell in (clause.cells[0], clause.cells[-1])[: 1 + (len(clause.cells) < 4)]]
        who = next((each for each in (*outer, header) if says("role", each)), "")
    else:
        headed = clause.section if says("role", clause.section) else ""
        who = _role_in(statement.text) or _role_in(clause.text) or headed
    bound = statement.bound() or bound_in(header) or Bound("max")
    ends = thresholds(measures()["amount"], statement.quantity, bound)
    if not who or not ends:
        return None
    places = [each for each in above(clause) if kinds_in(each.words)] + within(header)[0]
    shown = " and ".join(Bound(end.bound, end.strict).shown(end.number, end.unit) for end in ends)
    return Authority(who=who, thresholds=ends, shown=shown, rule=clause.citation, conditions=distinct(places))


def _role_in(text: str) -> str:
    label = text.partition(":")[0]
    if label != text and says("role", label):
        return label.strip()
    for hit in cues("role").find(text)[:1]:
        tail = re.match(r"(?: of)?(?: [A-Z]\w+)+| of directors| committee| officer", text[hit.end :])
        name = _NAME_STARTS.sub("", text[: hit.start]) + text[hit.start : hit.end] + (tail[0] if tail else "")
        return " ".join(name.strip(" ,;").split()[-5:])
    return ""


def _halves(formula: str) -> tuple[str, str]:
    """Blank unless the formula is one known term over another, and nothing more."""
    terms = lexicon("terms").find(formula)
    if len(terms) != 2:
        return "", ""
    between = formula[terms[0].end : terms[1].start]
    rest = blanked(formula, terms)
    rest = blanked(rest, [*cues("dividing").find(rest)])
    extra = re.search(r"[\w+*×−]| - ", blanked(rest, cues("filler").find(rest)))
    return (
        (terms[0].key, terms[1].key)
        if ("/" in between or says("dividing", between)) and not extra
        else ("", "")
    )
