"""The docs against the code. After changing a command, `python -m tests.test_docs` rewrites the reference."""

import re
from pathlib import Path

import pytest

from bot.cogs import commands
from bot.cogs.help.topics import TOPICS
from rules.systems import SETTINGS, SYSTEMS

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "docs" / "commands.md"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
GENERATED_FROM = "## Settings\n"


def reference():
    owners = {setting.name: system.name for system in SYSTEMS.values() for setting in system.settings}
    lines = [GENERATED_FROM, "| Setting | Default | System | Decides |", "| --- | --- | --- | --- |"]
    for name, setting in SETTINGS.items():
        others = "".join(f" (or `{value}`)" for value in setting.values if value != setting.default)
        lines.append(f"| `{name}` | `{setting.default}`{others} | {owners.get(name, 'any')} | {setting.about} |")
    lines += ["", "## Every command", "", "Options in square brackets may be left out."]
    for command in commands().values():
        usage = "".join(f" {name}" if option.required else f" [{name}]" for name, option in command.options.items())
        lines += ["", f"### `/{command.name}{usage}`", "", f"{command.about}{'' if command.about[-1] == '?' else '.'}"]
        lines += [""] * bool(command.options)
        for name, option in command.options.items():
            lines.append(f"- `{name}`: {option.about}" + (f" ({', '.join(option.choices)})" if option.choices else ""))
    return "\n".join(lines) + "\n"


def test_the_reference_is_true_to_the_commands():
    assert REFERENCE.read_text(encoding="utf-8").endswith(reference())


async def test_the_commands_are_those_that_discord_is_given(table):
    planted = {c.qualified_name: c for c in table.env.bot.tree.walk_commands() if hasattr(c, "parameters")}
    assert {name: [p.display_name for p in c.parameters] for name, c in planted.items()} == {
        name: list(command.options) for name, command in commands().items()
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)#"]+)', page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


async def test_every_help_topic_opens_and_names_only_real_commands(table):
    start = await table.ana("help")
    topics = [label for label in start.buttons if label in TOPICS]
    assert {*topics, "start", "boxes", "skill"} == set(TOPICS)
    known = {name.split()[0] for name in commands()}
    for topic in topics:
        seen = await table.ana.press(topic, on=start)
        assert len(seen.private) > 200
        assert set(re.findall(r"(?<![\w/|])/([a-z]+)", seen.private)) <= known
    for system in SYSTEMS:
        assert "Ruling:" in await table.ana("help", topic=system.upper())


@pytest.mark.parametrize(
    ("word", "topic"),
    [
        ("attack", "strikes"),
        ("/combo", "strikes"),
        ("fix", "undo"),
        ("effects", "health"),
        ("hp", "health"),
        ("Position", "boxes"),
    ],
)
async def test_help_on_a_command_opens_the_topic_that_covers_it(table, word, topic):
    assert (await table.ana("help", topic=word)).private == (await table.ana("help", topic=topic)).private


if __name__ == "__main__":
    written = REFERENCE.read_text(encoding="utf-8").partition(GENERATED_FROM)[0]
    REFERENCE.write_text(written + reference(), encoding="utf-8")
