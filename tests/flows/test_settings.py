import httpx
import pytest
from prefect.client.orchestration import PrefectClient, get_client
from prefect_aws import AwsCredentials

from tieout.blocks import StorageBlock
from tieout.errors import InputError
from tieout.models import ModelSettings
from tieout.tasks.slots import provider_limit, slot


def test_aws_credentials_that_cannot_work_are_named_as_the_cause():
    with pytest.raises(InputError, match="AWS credentials block"):
        StorageBlock(aws_credentials=AwsCredentials(profile_name="no-such-profile")).s3()


def test_a_paid_reply_is_not_lost_when_the_server_cannot_take_its_slot_back(prefect_server, monkeypatch):
    def gone(*arguments, **keywords):
        raise httpx.ConnectError("gone")

    def call():
        with slot(limit):
            monkeypatch.setattr(PrefectClient, "release_concurrency_slots_with_lease", gone)
            return "reply"

    limit = provider_limit(ModelSettings(name="slotted/model"))
    assert call() == "reply"
    with get_client(sync_client=True) as client:
        assert client.read_global_concurrency_limit_by_name(limit).active_slots == 1
        client.delete_global_concurrency_limit_by_name(limit)
