"""Who started the flow run that is under way."""

from prefect.context import FlowRunContext
from prefect.runtime import deployment


def in_deployment() -> bool:
    """Prefect's own `deployment.id` asks the server anew, with a new client, each time that it is blank."""
    context = FlowRunContext.get()
    if context and (run := context.flow_run) and not run.parent_task_run_id:
        return run.deployment_id is not None
    return deployment.id is not None
