"""Has this release write a sample of all that it stores, to `samples/<version>/`. CONTRIBUTING.md says when.

The suite does not collect this file. Every company, person and figure in it is fictional.
"""

import json
import re
import shutil
import tomllib
from pathlib import Path

import httpx
from prefect.flow_engine import run_flow

from tests.model_server import Response, prompt_of
from tests.release.stand_ins import cited, move, pdf_of, respond
from tests.replies import F1, F2, levels_asked, persona_in
from tests.strategy.reader import is_chair, reading, ruling
from tests.ui.running import running_app
from tieout.blocks import AlertsBlock, FeedsBlock, ModelBlock, StorageBlock
from tieout.cli.main import main
from tieout.credit.chat.actions import AddLimit, CorrectLimit, Enter, StrikeLimit
from tieout.credit.writing.records import Section
from tieout.flows import credit_chat, strategy_moves

ROOT = Path(__file__).parents[2]

TYPED = {
    "personas.yaml": """\
- {name: Bondholder, id: lender, system_prompt: You care that debts are repaid.}
- name: Activist
  system_prompt: You press boards to return idle cash.
  themes: [cash, net income, revenue]
  levers: ["repay, refinance", "raise, cut", "sell, close"]
""",
    "watchlist.yaml": """\
timezone: America/New_York
tickers:
  - KSTL
  - {ticker: WREN.L, time: 4:15 pm, timezone: Europe/London, feeds: none, max_cost: 0.5, token_budget: 9000,
     f1: "s3://research/{ticker}/f1.md", f2: "s3://research/{date}.md", notes: [s3://research/call.md]}
""",
    "news.md": "# Trends\n\n## News\n\nWater utilities are bringing pump replacements forward.\n",
    "thesis.md": "Water utilities keep replacing their pumps.\n",
    "teaser.md": """\
# Loan teaser: Alder Quay

| Term | Proposal |
|---|---|
| Borrower | Alder Quay Ltd |
| Facility | Commercial real estate investment loan |
| Loan amount | EUR 14 million |
| Market value | EUR 20 million |
| Net operating income | EUR 1.5 million |
| Tenor | 5 years |
| Interest rate | 5% fixed |

The largest tenant, Corvane Foods, pays 46% of the rent. Occupancy is 96%.
""",
    "terms.csv": "Term,Revised\nLoan amount,EUR 15 million\nTenor,6 years\n",
}
NEWS = "\nA rival has closed its foundry, and lead times have doubled.\n"
POLICY = """\
# Lending policy

# 1. Limits

The loan-to-value ratio must not exceed 65%.

The tenor must not exceed 4 years.

For loans above EUR 5 million, interest cover must be at least 1.75x.

Interest cover means net operating income divided by interest.

# 2. Approval

A parent guarantee is required.

The Credit Committee may approve up to EUR 25 million.

Only the Board may approve an exception.
"""
# For each analyst and level: a title, and the words of the passage that it rests on.
MOVES = {
    ("Bondholder", "low"): ("Repay debt", "cash flow in"),
    ("Bondholder", "medium"): ("Cut share buybacks", "Net income in"),
    ("Bondholder", "high"): ("Sell the valve business", "Revenue in"),
    ("Activist", "low"): ("Repay debt early", "cash flow in"),
    ("Activist", "medium"): ("Increase share buybacks", "Net income in"),
    ("Activist", "high"): ("Build a second foundry", "lead times"),
}
SIZING = {
    "assumptions": [{"name": "saving", "what": "The share saved", "low": "1%", "base": "2%", "high": "3%"}],
    "yearly_effect": "flow * saving",
}


def analysts(body):
    """One move has a wrong figure. Another is missing until the news that it rests on has come."""
    if "An investor wrote" in prompt_of(body):
        return json.dumps({"signposts": [{"text": TYPED["thesis.md"].strip()}]})
    if is_chair(body):
        return ruling(["m1", "m2", "m5"], groups=[["m1", "m4"]], conflicts=[["m2", "m5"]])
    if "<briefs" not in prompt_of(body) or not (levels := levels_asked(body)):
        return respond(body)
    name = persona_in(body, ["Bondholder", "Activist"])
    moves = [move(level, MOVES[name, level][0], cited(body, MOVES[name, level][1])) for level in levels]
    return json.dumps({"moves": [_misquoted(_sized(each)) for each in moves if each["situation"]]})


def _sized(draft):
    if not draft["title"].startswith("Repay"):
        return draft
    flow = {"name": "flow", "sentence": draft["situation"], "figure": "$96.0 million"}
    signpost = {"text": "No lender calls a loan.", "by": "2025-12-31"}
    return draft | {"sizing": SIZING | {"facts": [flow]}, "signpost": signpost}


def _misquoted(draft):
    wrong = draft["title"].startswith("Sell")
    return draft | {"situation": draft["situation"].replace("$840", "$480")} if wrong else draft


def test_write_the_samples(model, client, encoder_weights, tmp_path, monkeypatch):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    samples = Path(__file__).with_name("samples") / version
    assert not samples.exists(), "A release's samples are written once. Raise the version first."
    model.respond = reading(analysts, chair=False)
    monkeypatch.setenv("TIEOUT_OUT", str(tmp_path / "artifacts"))
    Path("typed").mkdir()
    for name, text in TYPED.items():
        Path("typed", name).write_text(text)
    Path("typed/policy.pdf").write_bytes(pdf_of(POLICY))

    with monkeypatch.context() as strategy:
        strategy.delenv("TIEOUT_READER")
        strategy.setenv("TIEOUT_CONTEXT_WINDOW", "200000")
        two_days(client)
        an_answer_and_a_failed_run_in_the_app(model, tmp_path / "artifacts")
    model.respond = respond
    a_conversation()
    assert main(["pack", "typed/teaser.md", "typed/terms.csv", "--guidelines", "typed/policy.pdf"]) == 0
    Path("prefect.json").write_text(json.dumps(on_the_server(client), indent=2) + "\n")

    keep(tmp_path, samples)


def two_days(client):
    """The first runs as a deployment, since only those count the day's spending."""
    personas = ["--personas", "typed/personas.yaml"]
    listed = ["--watchlist", "typed/watchlist.yaml", "--token-budget", "500000"]
    assert main(["up", "--no-worker", *listed, *personas]) == 0
    run = client.create_flow_run_from_deployment(
        client.read_deployment_by_name("strategy_moves/KSTL").id,
        parameters={"as_of": "2025-03-04", "f2_trend_inference": "typed/news.md"},
    )
    state = run_flow(strategy_moves, flow_run=run, parameters=run.parameters, return_type="state")
    assert state.name == "Partial"
    Path("typed/news.md").write_text(TYPED["news.md"] + NEWS)
    day = ["KSTL", "--as-of", "2025-03-05"]
    assert (
        main(["moves", *day, "--f2", "typed/news.md", "--debate", "--thesis", "typed/thesis.md", *personas])
        == 0
    )
    assert main(["digest", *day]) == 0


def an_answer_and_a_failed_run_in_the_app(model, out):
    with running_app(model.url, out) as url, httpx.Client(base_url=url, trust_env=False, timeout=120) as app:
        question = {"analyst": "Activist", "text": "How large is the company?"}
        settle(app, "/strategy/KSTL/2025-03-05/ask", data=question)
        model.respond = lambda body: Response(status=400)
        briefs = {"f1": ("f1.md", F1), "f2": ("f2.md", F2)}
        settle(app, "/strategy", data={"ticker": "WREN", "day": "2025-03-05"}, files=briefs)


def settle(app, address, **form):
    page = app.post(address, follow_redirects=True, **form).raise_for_status()
    while "data-busy" in page.text:
        page = app.get(page.url)


def a_conversation():
    """It has every kind of edit, and is left with one section to draft."""
    chat = credit_chat()

    def say(*texts, files=None):
        for text in texts:
            assert chat.process_message(text, files)["outcome"] == "done"

    say("Analyze this deal", files=["typed/teaser.md", "typed/terms.csv", "typed/policy.pdf"])
    chat.edit("Set Loan amount to EUR 14 million", Enter(label="Loan amount", value="EUR 14 million"))
    say("Discover requirements", "Check compliance")
    limits = {rule.test.measure: rule.id for rule in chat.limits().rules if rule.test}
    chat.edit("Corrected a limit to 60%", CorrectLimit(limit=limits["ltv"], value="60%"))
    chat.edit("Struck out a limit", StrikeLimit(limit=limits["tenor"]))
    chat.edit("Added a limit", AddLimit(words="The debt yield must be at least 9%."))
    say("Check compliance", "Proceed")
    chat.set_structure([Section(title=title) for title in ("Summary", "Tenants", "Recommendation")])
    say("Proceed", "Proceed")
    chat.edit_draft("Tenants", "Corvane Foods pays 46% of the rent. Occupancy is 69%.")
    say("Ask ProcessAnalyst who the largest tenant is")


def on_the_server(client):
    """With the blocks filled in, as in the dashboard."""
    caps = {"timeout": 60, "retries": 2, "max_cost": 5, "token_budget": 500_000}
    reddit = {"reddit_client_id": "no-real-id", "reddit_client_secret": "no-real-secret"}
    sec = {"sec_contact": "A. Reader reader@example.com", "sec_url": "https://sec.example"}
    for block in (
        ModelBlock(model="openai/stand-in", api_base="https://models.example/v1", api_key="no-key", **caps),
        StorageBlock(out="s3://research/moves", cache="s3://research/cache"),
        FeedsBlock(feeds="sec,rss", rss=["https://news.example/{ticker}"], **sec, **reddit),
        AlertsBlock(notify="slack-webhook/research", digest="none"),
    ):
        block.save("default", overwrite=True)
    blocks = client.read_block_documents(include_secrets=True)
    return {
        "blocks": {f"{block.block_type.slug}/{block.name}": block.data for block in blocks},
        "deployments": {
            each.name: {"entrypoint": each.entrypoint, "parameters": each.parameters}
            for each in client.read_deployments()
        },
    }


def keep(folder, samples):
    """All but what no release reads back: caches, locks, the copies beside a day's run.json, and a failed day."""
    passing = shutil.ignore_patterns("cache", "index", "pace", "*.lock", "WREN")
    for part in ("artifacts", "home", "home/cache/spending", "typed"):
        shutil.copytree(folder / part, samples / part, ignore=passing)
    shutil.copy(folder / "prefect.json", samples)
    for path in samples.glob("artifacts/KSTL/*/*.*"):
        if path.name != "run.json":
            path.unlink()
    ours = re.compile("|".join(re.escape(str(path)) for path in (folder, ROOT)).encode())
    assert not [path for path in samples.rglob("*") if path.is_file() and ours.search(path.read_bytes())]
