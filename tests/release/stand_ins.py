"""A model that serves both desks on any documents, an SEC mirror of invented figures, and files to hand in."""

import io
import json
import re

from reportlab.pdfgen.canvas import Canvas

from tests.credit import stand_in
from tests.model_server import prompt_of
from tests.replies import levels_asked, said


def respond(body):
    if stand_in.kind_of(body):
        return stand_in.respond(body)
    if levels := levels_asked(body):
        return json.dumps({"moves": [move(level, f"Take a {level} risk", cited(body)) for level in levels]})
    return said(cited(body) or "OK") if "<briefs" in prompt_of(body) else "OK"


def cited(body, words=r"\$\d"):
    """The first passage of the briefs that has these words, as a sentence with its citation."""
    found = re.search(rf"^\[(F\d\.\d+)\] (.*{words}.*?)\.?$", prompt_of(body), re.MULTILINE)
    return f"{found[2]} ({found[1]})." if found else ""


def move(level, title, situation):
    return {
        "level": level,
        "evidence": re.findall(r"F\d\.\d+", situation),
        "situation": situation,
        "plan": f"The company should {title[0].lower()}{title[1:]}.",
        "title": title,
        "why_this_level": f"That is a {level} risk.",
        "downsides": [{"risk": "It may not work", "mitigation": "start small"}],
    }


_FY23, _FY24 = ("2023-01-01", "2023-12-31"), ("2024-01-01", "2024-12-31")
_FACTS = {
    "Revenues": [(_FY23, 700, "2025-02-20"), (_FY24, 840, "2025-02-20")],
    # The amended report gives a second day something to notice.
    "NetIncomeLoss": [(_FY23, 61, "2025-02-20"), (_FY24, 77, "2025-02-20"), (_FY24, 72, "2025-03-05")],
    "NetCashProvidedByUsedInOperatingActivities": [(_FY23, 88, "2025-02-20"), (_FY24, 96, "2025-02-20")],
}


def sec_mirror(folder, *tickers):
    """Each of the tickers is the fictional Kestrel Pumps."""
    listed = {
        str(at): {"cik_str": 1, "ticker": each, "title": "Kestrel Pumps Inc."}
        for at, each in enumerate(tickers)
    }
    facts = {tag: {"units": {"USD": [_fact(*row) for row in rows]}} for tag, rows in _FACTS.items()}
    for name, content in {
        "files/company_tickers.json": listed,
        "api/xbrl/companyfacts/CIK0000000001.json": {"facts": {"us-gaap": facts}},
    }.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(json.dumps(content))
    return str(folder)


def _fact(period, millions, filed):
    form = "10-K" if filed == "2025-02-20" else "10-K/A"
    row = {"start": period[0], "end": period[1], "val": millions * 10**6}
    return row | {"accn": filed, "form": form, "filed": filed, "fy": 2024}


def pdf_of(text):
    """One page, on which a line that starts with # is a heading."""
    canvas = Canvas(saved := io.BytesIO(), invariant=True)
    for at, line in enumerate(text.splitlines()):
        canvas.setFont(*(("Helvetica-Bold", 14) if line.startswith("#") else ("Helvetica", 10)))
        canvas.drawString(50, 790 - 14 * at, line.lstrip("# "))
    canvas.save()
    return saved.getvalue()
