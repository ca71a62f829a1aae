"""What is stored, against tests/format.json. After a compatible change, `python -m tests.test_format` rewrites it."""

import json
from importlib import import_module
from pathlib import Path

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from bot.cogs import commands
from bot.files.character import Character
from bot.files.export import Export
from bot.store import codec
from bot.store.records import Asked, Gm, JournalEntry, Timer
from rules.core.action import REQUESTS
from rules.core.game import Combatant, Game, Scene
from rules.core.library import KINDS, Foe
from rules.systems import SETTINGS, SYSTEMS

PINNED = Path(__file__).with_name("format.json")
DOCUMENTS = {
    "timer": Timer,
    "game": Game,
    "entry": JournalEntry,
    "export": Export,
    "character file": Character,
    "character": Combatant,
    "scene": Scene,
    "gms": tuple[Gm, ...],
    "question": Asked,
    "remembered": dict[str, Foe | None],
    **{kind.name: entry for entry, kind in KINDS.items()},
}
ADVICE = (
    "The stored format has changed. If all that a release stored still reads the same, run "
    "`python -m tests.test_format`. If not, first raise FORMAT and add a step to bot/store/upgrades.py."
)


class Schema(GenerateJsonSchema):
    def get_default_value(self, schema):
        """Defaults are left out of documents, so those from a factory matter as much as the rest."""
        return schema["default_factory"]() if "default_factory" in schema else super().get_default_value(schema)

    def field_title_should_be_set(self, schema):
        return False


def pins():
    """The JSON schemas, with a line to each field so that a diff shows what changed."""
    commands()
    import_module("bot.service.service")  # with the commands, this defines every request
    kinds = {
        **{f"document {name}": kind for name, kind in DOCUMENTS.items()},
        **{f"state {name}": system.state_type for name, system in SYSTEMS.items()},
        **{f"request {tag}": kind for tag, kind in REQUESTS.items() if not kind.__module__.startswith("tests")},
    }
    schemas, shared = TypeAdapter.json_schemas(
        [(name, "validation", TypeAdapter(kind)) for name, kind in kinds.items()],
        ref_template="{model}",
        schema_generator=Schema,
    )
    found = {"format": codec.FORMAT} | {name: schema for (name, _), schema in schemas.items()}
    found |= {f"setting {name}": {"default": setting.default} for name, setting in SETTINGS.items()}
    for name, schema in shared["$defs"].items():
        found[f"type {name}"] = {key: schema[key] for key in schema.keys() - {"properties", "title", "description"}}
        found |= {f"type {name}.{field}": about for field, about in schema.get("properties", {}).items()}
    return found


def test_the_stored_format_is_as_pinned():
    assert pins() == json.loads(PINNED.read_text(encoding="utf-8")), ADVICE


def test_defaults_are_pinned_even_from_a_factory():
    found = pins()
    assert found["type Sheet.level"]["default"] == 1
    unhurt = {"maximum": None, "lost": 0, "temporary": 0, "unit": "hp", "dead": False}
    assert found["type Combatant.health"]["default"] == unhurt


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(pin, sort_keys=True)}" for name, pin in sorted(pins().items()))
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
