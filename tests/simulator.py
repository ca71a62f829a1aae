"""What the tests need of simcord beyond its public API. pyproject.toml caps its version."""

import pickle
from types import SimpleNamespace

from simcord import components, gateway, results
from simcord.actors import _component_interaction
from simcord.http import router


def _copy(payload):
    return pickle.loads(pickle.dumps(payload))


def copy_payloads_quickly():
    """simcord copies each payload five times with `deepcopy`, which took a quarter of a command test's time."""
    components.deepcopy = results.deepcopy = _copy
    gateway.copy = router.copy = SimpleNamespace(deepcopy=_copy)


class History:
    """Reads channels, building only the messages that changed. simcord's own `history` builds them all each time."""

    def __init__(self, env):
        self._env = env
        self._built = {}  # by a message's id: simcord's fields for it, and the discord.Message made of them
        self.stored = {}  # simcord's own messages by id, with those since deleted

    def of(self, channel, viewer=None):
        """The messages that `viewer` sees, oldest first. Without one, the public messages."""
        stored = self._env.backend.messages.get(channel.id, {})
        return [self._message(one) for _, one in sorted(stored.items()) if one.visible_to(viewer and viewer.id)]

    def _message(self, stored):
        fields, message = self._built.get(stored.id, (None, None))
        if fields != vars(stored):
            message = results.to_discord_message(self._env, stored)
            self._built[stored.id], self.stored[stored.id] = (dict(vars(stored)), message), stored
        return message


async def send_press(actor, stored, button):
    """Press a button that is gone by now, perhaps with its message, which simcord's own `click` refuses to do."""
    data = {"custom_id": button.custom_id, "component_type": button.type.value}
    return await _component_interaction(actor, stored, data)
