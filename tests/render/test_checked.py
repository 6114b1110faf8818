from markupsafe import Markup

from tieout import check
from tieout.evidence import Claim, mark_unverified
from tieout.render.checked import checked_html

TEXT = "Sales were $5m.\n\nDebt was $9m (F1.2).\n\n| Sales | fell |"
ROW = Claim(text="| Sales | fell |", start=39, end=55, verdict="contradicted", reason="They rose.")
REPORT = check(TEXT, {"f1.md": "Sales were $5m.\n\nDebt was $7m."}).model_copy(update={"claims": (ROW,)})


def test_a_part_of_a_text_is_shown_with_its_own_marks():
    html = checked_html(
        TEXT,
        REPORT,
        lambda judged, piece: Markup("<i class={}>{}</i>").format(judged.verdict, piece),
        within=(17, 37),
        cite=lambda citation, _: Markup("<b>{}</b>").format(citation.ids[0]),
    )
    assert html == "<p>Debt was <i class=unsupported>$9m</i> <b>F1.2</b>.</p>"
    assert mark_unverified(TEXT, REPORT, (17, 37)) == "Debt was $9m [unverified] (F1.2)."


def test_a_rows_mark_stays_inside_its_table():
    assert mark_unverified(TEXT, REPORT).endswith("| Sales | fell [unverified] |")
