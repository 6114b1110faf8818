"""Stored runs made to order, with no model: each move is a draft that the real tie-out has been over."""

import hashlib
from dataclasses import replace
from datetime import UTC, date, datetime

from tests.replies import F1, F2, NAMES, QUOTE_F1, RIGHT
from tieout.briefs import Briefs
from tieout.evidence import Claim, Proof
from tieout.models import Usage
from tieout.strategy.archive import Day
from tieout.strategy.checking import Checked
from tieout.strategy.committee.records import (
    ChangedFigure,
    Changes,
    Committee,
    Debate,
    Event,
    MoveChange,
    Pick,
    Rubric,
)
from tieout.strategy.draft import LEVELS, Assumption, Downside, Draft, Fact, Sizing
from tieout.strategy.personas import Persona, seat
from tieout.strategy.review import review
from tieout.strategy.run import Move, Run
from tieout.strategy.signposts.records import Signpost, TrackRecord, Watched
from tieout.strategy.stored_run import WORKPAPERS, StoredRun, Workpaper, Workpapers, sources_of

DAY = date(2026, 3, 5)
BRIEFS = Briefs(ticker="KSTL", company="Kestrel Pumps", as_of=DAY, f1=F1, f2=F2)
PERSONAS = seat([Persona(name=name, system_prompt=f"You think as a {name} does.") for name in NAMES], "tests")
PLAN = "We propose to spend $40 million on a second casting line."


def stored_run_of(briefs=BRIEFS, personas=PERSONAS, committee=None, finished=None, **changes):
    """`m2={"title": ...}` changes that move's draft, and `m2=None` leaves it missing."""
    sources, moves, papers = sources_of(briefs), [], {}
    for number, (persona, level) in enumerate(((each, level) for each in personas for level in LEVELS), 1):
        id = f"m{number}"
        outcome = {"title": "", "status": "failed", "error": "The model did not answer."}
        if (changed := changes.get(id, {})) is not None:
            fields = {"title": f"Move number {id}", "paragraphs": (RIGHT, PLAN), "evidence": (QUOTE_F1,)}
            fields |= {"level": level, "downsides": (Downside(risk="Orders may slow", mitigation="wait"),)}
            checked = review(Draft(**fields | changed), sources)
            papers[id] = Workpaper.of(checked)
            outcome = {"title": checked.marked.title, "status": checked.status, "tie_out": checked.score}
            outcome["payoff"] = checked.payoff
        place = {"move_id": id, "agent_id": persona.id, "persona": persona.name, "risk_level": level}
        moves.append(Move(**place, **outcome, ticker=briefs.ticker, content="", parsing_failed=False))
    run = Run(
        id="first",
        ticker=briefs.ticker,
        company=briefs.company,
        as_of=briefs.as_of,
        finished=finished or datetime(2026, 3, 5, 6, 30, tzinfo=UTC),
        status="complete" if len(papers) == len(moves) else "partial" if papers else "failed",
        model="stand-in",
        move_suggestions=moves,
        status_updates=[],
        usage=Usage(),
        committee=committee,
    )
    return StoredRun(run, briefs, Workpapers(personas=personas, moves=papers))


def read_stored_run():
    """A day with all that a reader and a chair add: proofs, a false statement, a payoff, a debate and signposts."""
    sources, grew, false = sources_of(BRIEFS), "Revenue grew by $140 million.", "The company has no debt."
    [revenue], [debt] = sources.find_quote("Revenue was $840 million"), sources.find_quote("Total debt was")
    inputs = {
        name: {"passage": revenue.id, "quote": f"${n} million"} for name, n in (("now", 840), ("before", 700))
    }
    proof = Proof(text="$140 million", start=16, basis="computed", formula="now - before", inputs=inputs)
    remark = Checked(parts=(grew,), report=sources.verify(grew, [proof], "reader"))
    sizing = Sizing(
        facts=[Fact(name="revenue", sentence="Revenue was $840 million in FY2025.", figure="$840 million")],
        assumptions=[Assumption(name="share", what="The share spent", low="5%", base="10%", high="20%")],
        cost="revenue * share",
    )
    signpost = Watched(signpost=Signpost(text="Debt stays low."), set_on=DAY, since=DAY, status="broken")
    committee = Committee(
        chaired=True,
        short_list=[Pick(move_id="m1", plan=PLAN, rubric=Rubric(), reasons=[grew])],
        debates=[Debate(move_id="m3", challenger="B", challenge="No.", answer="True.", outcome="withdrawn")],
        signposts=[signpost.model_copy(update={"source": "F1", "quote": debt.quote})],
        track_records=[TrackRecord(persona=NAMES[0], held=2, broken=1)],
        changes=Changes(
            since=DAY.replace(day=4),
            figures=[
                ChangedFigure(
                    source="F1", subject="Revenue", was="$700M", now="$840M", passage=revenue.reading
                )
            ],
            events=[Event(source="F2", section="News", text=f"Headline {number}") for number in range(30)],
            moves=[MoveChange(move_id="m2", persona=NAMES[0], title="Move number m2", outcome="new")],
        ),
    )
    stored_run = stored_run_of(committee=committee, m1={"sizing": sizing}, m2={"paragraphs": (false,)})
    claim = Claim(
        text=false,
        start=0,
        end=len(false),
        verdict="contradicted",
        reason=f"See {debt.id}.",
        passages=(debt,),
    )
    moves = dict(stored_run.papers.moves)
    moves["m2"] = moves["m2"].model_copy(update={"claims": (claim,)})
    moves["m3"] = moves["m3"].model_copy(update={"fallback": "Only the rules checked it. Raise --max-cost."})
    return replace(
        stored_run, papers=stored_run.papers.model_copy(update={"moves": moves, "remarks": (remark,)})
    )


def keep(stored_run, store, **more_files):
    files = (
        stored_run.briefs.files() | {WORKPAPERS: stored_run.papers.model_dump_json().encode()} | more_files
    )
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    run = stored_run.run.model_copy(update={"files": digests})
    Day(store, run.ticker, run.as_of).add(run, files)
