import json
import re

import pytest

from tests.credit.writing.conftest import POLICY, TEASER, read
from tieout.credit.answers import DECLINED, answer
from tieout.credit.papers import Paper
from tieout.models import UnfitReply

NOT_FOUND = {"found": False, "answer": "", "passages": []}


def citing(words, text):
    def reply(prompt):
        id = re.findall(r"\[([A-Z]+\.\d+)\]", prompt[: prompt.index(words)])[-1]
        return json.dumps({"found": True, "answer": text, "passages": [id]})

    return reply


def test_an_answer_may_be_worked_out_under_a_proof(scripted):
    def proof(prompt):
        ids = {
            quote: re.findall(r"\[([A-Z]+\.\d+)\]", prompt[: prompt.index(quote)])[-1]
            for quote in ("4,610,000", "4,420,000")
        }
        inputs = [{"passage": id, "quote": quote} for quote, id in ids.items()]
        figure = {"computed": 1, "formula": "a / b - 1", "inputs": inputs}
        return json.dumps({"figures": [figure], "sentences": [{"supported": 1}]})

    model, _ = scripted(citing("4,610,000", "Rent grew by 4.3%."), proof)
    given = answer("How fast did rent grow?", (TEASER,), (POLICY,), model)
    assert (given.text, "#tie/derived" in given.linked) == ("Rent grew by 4.3% (teaser.md, Income).", True)


def test_long_guidelines_are_searched_again_before_declining(scripted, encoder_weights):
    filler = "".join(
        f"## Form {at}\n\n{'Every ship form is filed by the branch. ' * 20}\n\n" for at in range(40)
    )
    rules = Paper(
        name="rules.md",
        role="guidelines",
        text=f"{filler}{'Staff eat at noon. ' * 120}\n\n## Premises\n\nNo kitchen may be over 15 years old.\n",
    )
    model, requests = scripted(
        json.dumps({**NOT_FOUND, "search": ["kitchen years old"]}),
        citing("No kitchen", "At most 15 years old."),
        read,
    )
    model.gateway.context_window = 12_000
    given = answer("Which ship form is filed?", (), (rules,), model)
    assert ("No kitchen" in requests[0].user, given.citations[0].section) == (False, "Premises")


def test_it_declines_only_after_the_model_has_looked_and_a_refusal_is_no_answer(scripted):
    model, requests = scripted(json.dumps(NOT_FOUND))
    assert (answer("Who audits it?", (TEASER,), (), model).text, len(requests)) == (f"{DECLINED}.", 1)
    for refusal in (
        "I cannot help.",
        json.dumps({"found": True, "answer": "I cannot help.", "passages": []}),
    ):
        with pytest.raises(UnfitReply):
            answer("Who audits it?", (TEASER,), (), scripted(refusal, refusal)[0])


@pytest.mark.parametrize(
    ("question", "deal", "words"),
    [
        ("Who is the largest tenant?", (TEASER,), "Brevanta"),
        ("who may approve an exception", (), "Committee"),
    ],
)
def test_with_the_embedded_model_the_best_passages_are_quoted(
    scripted, encoder_weights, question, deal, words
):
    given = answer(question, deal, (POLICY,), scripted(small=True)[0])
    assert words.lower() in " ".join(each.quote for each in given.citations[:2]).lower()
