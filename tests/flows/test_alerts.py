from datetime import timedelta
from unittest.mock import patch

import pytest
from prefect.blocks.notifications import CustomWebhookNotificationBlock

from tests.model_server import ModelServer, Response
from tests.strategy.stored_runs import DAY, stored_run_of
from tieout.blocks import AlertsBlock
from tieout.flows.alerts import alert_of_signposts
from tieout.strategy.committee.records import Committee
from tieout.strategy.signposts.records import Signpost, Watched


def run_with(**days_since_it_broke):
    signposts = [
        Watched(signpost=Signpost(text=text), set_on=DAY, status="broken", since=DAY - timedelta(days))
        for text, days in days_since_it_broke.items()
    ]
    return stored_run_of(committee=Committee(signposts=signposts)).run


@pytest.fixture
def webhook(bare_server):
    with ModelServer(lambda body: "ok") as webhook:
        hook = {"url": f"{webhook.url}/secret-path", "json_data": {"text": "{{subject}}\n{{body}}"}}
        CustomWebhookNotificationBlock(name="desk", **hook).save("desk")
        AlertsBlock(notify="custom-webhook/desk").save("default")
        yield webhook


def test_a_deployment_tells_once_of_each_signpost_that_broke_today_and_a_refusal_is_a_warning(webhook):
    first, rerun, heard = run_with(Margins=0, Orders=1), run_with(Margins=0, Orders=1, Debts=0), []
    alert_of_signposts(first, None, heard.append)
    assert webhook.requests == [], "a command's run tells nobody"

    with patch("tieout.flows.alerts.in_deployment", return_value=True):
        for run, replaced in ((first, None), (first, first), (rerun, first)):
            alert_of_signposts(run, replaced, heard.append)
        sent = [body["text"] for body in webhook.requests]
        webhook.respond = lambda body: Response(status=403)
        alert_of_signposts(first, None, heard.append)

    assert [text.splitlines()[0] for text in sent] == [f"tieout KSTL {DAY}: a signpost broke"] * 2
    assert [[name for name in ("Margins", "Orders", "Debts") if name in text] for text in sent] == [
        ["Margins"],
        ["Debts"],
    ]
    assert [("HTTP 403" in each.text, "secret-path" in each.text) for each in heard] == [(True, False)]
