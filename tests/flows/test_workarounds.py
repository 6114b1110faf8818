import os
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from prefect.utilities.callables import parameter_schema
from prefect.utilities.schema_tools import validate

from tieout.flows import credit_pack, strategy_moves
from tieout.flows.digest import watchlist_digest


def test_runs_created_at_once_all_succeed_for_a_client_that_never_retries(prefect_server):
    user, password = os.environ["PREFECT_API_AUTH_STRING"].split(":")
    with httpx.Client(base_url=prefect_server, auth=(user, password), timeout=300, trust_env=False) as http:
        flow = http.post("/flows/", json={"name": "crowded"}).json()["id"]
        deployment = http.post("/deployments/", json={"name": "crowded", "flow_id": flow}).json()["id"]

        def create(number):
            return http.post(f"/deployments/{deployment}/create_flow_run", json={"name": f"run {number}"})

        with ThreadPoolExecutor(12) as pool:
            created = list(pool.map(create, range(24)))
        runs = http.post("/flow_runs/count", json={"flows": {"id": {"any_": [flow]}}}).json()
        http.delete(f"/flows/{flow}")

    assert [response.status_code for response in created] == [201] * 24
    assert runs == 24


@pytest.mark.parametrize("flow", [strategy_moves, credit_pack, watchlist_digest], ids=lambda flow: flow.name)
def test_the_server_accepts_a_form_that_is_left_as_it_opens(flow):
    # As `tieout up` and as `prefect deploy` register it.
    for form in (flow.parameters.model_dump_for_openapi(), parameter_schema(flow).model_dump_for_openapi()):
        opening = {name: field["default"] for name, field in form["properties"].items() if "default" in field}
        assert validate(opening, form, ignore_required=True) == []
