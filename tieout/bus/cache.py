"""Answers, kept by all that shapes them."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from pydantic import ValidationError

from tieout.bus.agent_bus import Delivery
from tieout.bus.messages import Answer
from tieout.errors import StorageError
from tieout.record import Record
from tieout.store import Store


class _Kept(Record):
    format: Literal[1] = 1
    answer: Answer


@dataclass(frozen=True)
class AnswerCache:
    store: Store
    shaped_by: object
    """The model, and whatever else changes an answer beside the question and its context."""
    fresh: bool = False

    def answer(self, delivery: Delivery) -> Answer:
        """Who asks makes no difference. A damaged entry is as good as none."""
        _, agent, query = delivery.question
        asked = [agent, " ".join(query.casefold().split()).rstrip("?"), delivery.reference, self.shaped_by]
        key = f"answers/{hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()}.json"
        if not self.fresh and (kept := self.store.read(key)):
            with suppress(ValidationError):
                answer = _Kept.model_validate_json(kept).answer
                delivery.cached = True
                return answer
        answer = delivery.answer()
        # The answer is paid for. A full disk is reported by whoever next stores something that has to last.
        with suppress(StorageError):
            self.store.write(key, _Kept(answer=answer).model_dump_json().encode())
        return answer
