"""The docs against the code. After changing a command, `python -m tests.test_docs` rewrites the reference."""

import re
from collections import Counter
from pathlib import Path

import pytest

from bot.cogs import commands
from bot.cogs.help.topics import TOPICS
from rules.systems import SETTINGS, SYSTEMS

ROOT = Path(__file__).resolve().parent.parent
README = ROOT / "README.md"
REFERENCE = ROOT / "docs" / "reference" / "commands.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
GENERATED_FROM = "## Settings\n"


def sentence(text):
    return text if text[-1] in ".?" else f"{text}."


def meaning(option):
    return sentence(option.about + (f" ({', '.join(option.choices)})" if option.choices else ""))


def usual_meanings():
    """For each option's name, its commonest meaning, if several commands share it."""
    uses = Counter(
        (name, meaning(option)) for command in commands().values() for name, option in command.options.items()
    )
    usual = {}
    for (name, text), count in uses.most_common():
        if count > 1:
            usual.setdefault(name, text)
    return dict(sorted(usual.items()))


def settings_section():
    lines = [GENERATED_FROM, "The default comes first. Change one with `/game settings name:look value:plain`."]
    owners = {setting.name: system.title for system in SYSTEMS.values() for setting in system.settings}
    for owner in dict.fromkeys(owners.get(name) for name in SETTINGS):
        lines += ["", f"In {owner or 'every system'}:", ""]
        for name, setting in SETTINGS.items():
            if owners.get(name) == owner:
                values = ", ".join(f"`{value}`" for value in dict.fromkeys([setting.default, *setting.values]))
                lines.append(f"- `{name}` ({values}): {sentence(setting.about)}")
    return lines


def commands_section():
    usual = usual_meanings()
    lines = ["## Usual options", "", "These mean the same in every command that does not say otherwise.", ""]
    lines += [f"- `{name}`: {text}" for name, text in usual.items()]
    lines += ["", "## Every command", "", "Options in square brackets may be left out."]
    for command in commands().values():
        options = command.options.items()
        usage = "".join(f" {name}" if option.required else f" [{name}]" for name, option in options)
        lines += ["", f"**`/{command.name}{usage}`** {sentence(command.about)}"]
        own = [f"- `{name}`: {meaning(option)}" for name, option in options if meaning(option) != usual.get(name)]
        lines += ["", *own] if own else []
    return lines


def reference():
    return "\n".join([*settings_section(), "", *commands_section()]) + "\n"


def prose(page):
    """A page without its code blocks, where a `#` starts no heading."""
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each link within the project, as its file and its anchor."""
    found = re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', prose(page))
    return [((page.parent / path if path else page).resolve(), anchor) for path, anchor in found]


def test_the_reference_is_true_to_the_commands():
    assert REFERENCE.read_text(encoding="utf-8").endswith(reference())


async def test_the_commands_are_those_that_discord_is_given(table):
    planted = {c.qualified_name: c for c in table.env.bot.tree.walk_commands() if hasattr(c, "parameters")}
    assert {name: [p.display_name for p in c.parameters] for name, c in planted.items()} == {
        name: list(command.options) for name, command in commands().items()
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [f"{file.name}#{anchor}" for file, anchor in links(page) if anchor and anchor not in anchors(file)] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {file for file, _ in links(README)} == {README}


async def test_every_help_topic_opens_and_names_only_real_commands(table):
    start = await table.ana("help")
    topics = start.menus["Topics"]
    assert {*topics, "start", "boxes", "skill"} == set(TOPICS)
    known = {name.split()[0] for name in commands()}
    for topic in topics:
        seen = await table.ana.choose("Topics", topic, on=start)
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
