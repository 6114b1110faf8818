"""The strengths, risks and mitigants, as the reader leaves them."""

import json

from tests.credit import stand_in
from tests.credit.analysis.conftest import example_with
from tests.model_server import prompt_of
from tieout.credit.analysis import report
from tieout.credit.links import unlinked
from tieout.credit.prose import Prose
from tieout.credit.writing.drafts import mitigants, sources_for
from tieout.credit.writing.points import with_points_read


def test_the_reader_clears_a_right_point_that_the_rules_doubted_and_not_a_wrong_one(model_for):
    context, (model, _) = example_with(), model_for(stand_in.respond)
    texts = ("Occupancy is 96%.", "Occupancy is 71%.")
    points = tuple(Prose(linked=text, words=text, unverified=("doubt",)) for text in texts)
    context = context.model_copy(update={"analysis": context.analysis.model_copy(update={"risks": points})})
    assert [bool(each.unverified) for each in with_points_read(context, model).risks] == [False, True]


def test_a_mitigant_stands_beside_its_breach_and_is_tied_out(model_for):
    context = example_with()
    reply = json.dumps(
        {"mitigants": [{"breach": context.matrix.checks[0].limit_id, "text": "Occupancy is 71%."}]}
    )
    model, _ = model_for(
        lambda body: reply if "mitigates that very" in prompt_of(body) else stand_in.respond(body)
    )
    found = mitigants(context, sources_for(context, ()), model)
    row = next(
        line
        for line in unlinked(report.render("decision", context, mitigants=found)).splitlines()
        if "cut to" in line
    )
    assert "Occupancy is 71% [unverified]" in row
