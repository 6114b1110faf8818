"""Sound replies to the hosted reader's prompts, for deals and policies that are plainly labelled."""

import json
import re

from tieout.credit.papers import Paper
from tieout.credit.policy.headings import singular
from tieout.credit.policy.plain_rules import plain_rules
from tieout.credit.readers.labelled import statements_in, terms_of
from tieout.text.figures import figures_in

# Words that only that prompt holds.
PROMPTS = {
    "facts": "Read the facts of this deal",
    "needs": "List what a credit committee needs",
    "rules": "Turn this part of a lending policy into rules",
    "readings": "Hold the deal against each rule",
}


def respond(kind, prompt):
    reply = {"facts": _facts, "needs": _needs, "rules": _rules, "readings": _readings}.get(kind)
    return json.dumps(reply(prompt) if reply else {})


def _passages(prompt, tag):
    """Each passage's id and words, and a small document that holds just it under its headings."""
    above = columns = ""
    for line in prompt.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].splitlines():
        if line.startswith("# "):
            above = "".join(
                f"{'#' * level} {each}\n\n" for level, each in enumerate(line[2:].split(" > "), 1)
            )
        elif line.startswith("Columns: "):
            columns = line.removeprefix("Columns: ").split(" | ")
        elif match := re.fullmatch(r"\[([A-Z]+\d*\.\d+)\] (.+)", line):
            id, text = match.groups()
            if width := text.count(" | "):
                headers = ([""] * (width + 1) + list(columns))[-width - 1 :]
                text = f"| {' | '.join(headers)} |\n|{'---|' * (width + 1)}\n| {text} |"
            yield id, match[2], above + text


def _written(unit, words):
    if unit == "months":
        return "years" if "year" in words else "months"
    return unit if unit in ("%", "x") else "money" if unit else "count"


def _facts(prompt):
    facts, passages = [], list(_passages(prompt, "files"))
    for id, _, text in passages:
        for term in terms_of(statements_in(Paper(name="d.md", role="teaser", text=text))):
            unit = "words" if term.number is None else _written(term.unit, term.value)
            fields = term.model_dump(include={"name", "party", "period", "basis"})
            fields |= {"basis": "pro_forma"} if term.name == "debt_service" else {}
            facts.append(
                {"id": f"f{len(facts) + 1}", "passage": id, "quote": term.value, "unit": unit, **fields}
            )
    facts.sort(key=lambda fact: fact["period"], reverse=True)
    cues = {"strengths": "Occupancy|equity of", "risks": "largest|competing"}
    points = {
        side: [{"text": words, "passages": [id]} for id, words, _ in passages if re.search(cue, words)][:2]
        for side, cue in cues.items()
    }
    return {"proposes_a_loan": bool(re.search(r"(?i)borrower|loan", str(passages))), "facts": facts, **points}


def _needs(prompt):
    asked = [(id, words) for id, words, _ in _passages(prompt, "procedure") if len(words.split()) < 6]
    fields = {"category": "Due diligence", "why": "The procedure asks for it.", "priority": "important"}
    return {"requirements": [{"name": words, "asked_in": id, **fields} for id, words in asked]}


def _rules(prompt):
    rules, passages = [], list(_passages(prompt, "policy"))
    for id, _, text in passages:
        for rule in plain_rules(Paper(name="p.md", role="guidelines", text=text)).rules:
            found = rule.model_dump(include={"criterion", "level", "applies_to"})
            found |= {"passages": [id], "quote": rule.rule.quote}
            if test := rule.test:
                figure = figures_in(rule.rule.quote)[-1].text
                bound = re.match(r"at most|at least|below|above", test.shown)[0]
                quoted = {"passage": id, "figure": figure, "unit": _written(test.unit, figure)}
                found["test"] = {"measure": test.measure, "bound": bound, **quoted}
            rules.append(found)
    return {
        "rules": rules,
        "set_aside": [{"first": passages[0][0], "last": passages[-1][0], "reason": "Context."}],
    }


def _readings(prompt):
    id, product = next(
        ((id, words) for id, words, _ in _passages(prompt, "files") if "Facility" in words), ("", "")
    )
    readings = []
    for rule, scope in re.findall(r"(?m)^(L\d+) .*(?:\n  for: (.*))?", prompt.partition("<rules>")[2]):
        kind = singular(scope.partition(";")[0]).partition(" ")[0]
        is_another = product and "above" not in scope and kind not in singular(product)
        quoted = {"applies": "no", "scope": [{"passage": id, "words": product}]}
        readings.append({"rule": rule, **(quoted if is_another else {"applies": "yes"})})
    return {"readings": readings}
