import os
from concurrent.futures import ThreadPoolExecutor

import httpx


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
