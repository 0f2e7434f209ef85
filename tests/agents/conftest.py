from dataclasses import replace

import pytest

from forkyard.kit.models import dump
from forkyard.runs.operations import start_run
from support.local import Inline, LocalBox


class TalkingBox(LocalBox):
    def ask(self, question=None, procedure=None, arguments=None):
        run = start_run(self.caller, self.id, procedure, arguments, mode="model", question=question)
        return dump(run)


@pytest.fixture
def talking(model):
    """Gives a sandbox the model, and other settings, with no new installation."""

    def with_model(box, **settings):
        store, dispatcher = box.caller.store, Inline()
        config = store.config.model_copy(update=model.settings | settings)
        services = replace(
            box.caller.services, store=replace(store, config=config), dispatcher=dispatcher
        )
        dispatcher.services = services
        return TalkingBox(replace(box.caller, services=services), box.id)

    return with_model
