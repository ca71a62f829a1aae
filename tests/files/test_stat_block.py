"""Reading a pasted stat block."""

import re
import textwrap

import pytest

from bot.files.stat_block.reading import MAX_BLOCK, read_stat_block
from rules.errors import RuleError
from rules.systems import SYSTEMS
from tests.files.stat_blocks import NEWER, OLDER
from tests.powers import made, traits_of

TOP = "Burr Hog Level 3 Brute\nInitiative +2\nHP 50\nAC 15; Fortitude 16, Reflex 14, Will 13\nSpeed 6\n"
TUSK = "m Tusk (standard; at-will)\n+6 vs. AC; 1d8 + 2 damage.\n"
ICON = re.compile(r"(?m)^[mMRCAO] (?=[A-Z])")


def read(text, system="boxes"):
    return read_stat_block(text, SYSTEMS[system])


def test_the_older_layout():
    block = read(OLDER)
    sheet = block.sheet
    assert (block.name, sheet.level, sheet.rank, sheet.role, sheet.hp) == (
        "Marsh Harrier Chief", 4, "elite", "soldier", 112,
    )  # fmt: skip
    assert sheet.stats == {
        "ac": 21, "fortitude": 18, "reflex": 16, "will": 15, "attack": 11, "initiative": 5, "saves": 2,
        "str": 4, "con": 3, "dex": 1, "int": -2, "wis": 1, "cha": -3,
        "perception": 3, "athletics": 11, "stealth": 8, "resist fire": 10, "vulnerable radiant": 5,
    }  # fmt: skip
    assert sheet.tags == ("immune disease", "immune poison", "leader")
    mark = ("marked", "until the end of my next turn")
    venom = ("ongoing 5 poison, slowed", "save ends")
    assert sheet.powers == (
        made("Gaff", "1d10+4", ("melee", "vs ac"), 0, *mark),
        made("Barbed Reed", "1d6+2", ("ranged", "vs fortitude", "minor", "encounter"), -2, *venom),
        made("Fen Fire", "2d8+3 fire", ("close", "vs reflex", "half on miss", "recharge 5"), -4),
        made("Hook and Haul", "1d10+4", ("melee", "vs ac", "2 attacks"), 0, *mark),
    )
    assert not block.doubts
    assert all(name in block.left_out[0] for name in ("Slip Under", "Reek of the Fen", "Mud Sense"))


def test_the_newer_layout():
    block = read(NEWER)
    sheet = block.sheet
    assert (block.name, sheet.level, sheet.rank, sheet.role, sheet.hp) == ("Kiln Warden", 7, "normal", "brute", 96)
    assert sheet.stats == {
        "ac": 19, "fortitude": 21, "reflex": 17, "will": 18, "attack": 12, "initiative": 4,
        "str": 5, "con": 3, "dex": 1, "int": -4, "wis": 2, "cha": -1,
        "perception": 5, "endurance": 11, "resist fire": 10, "resist poison": 5, "vulnerable cold": 5,
    }  # fmt: skip
    shards = ("area", "vs reflex", "half on miss", "recharge 4")
    glare = ("-2 attack rolls", "until the end of the target's next turn")
    assert sheet.powers == (
        made("Tongs", "2d8+6", ("melee", "vs ac", "push 1")),
        made("Shower of Shards", "2d6+5 fire and thunder", shards, -2, "dazed", "save ends"),
        made("Glare of Coals", None, ("ranged", "vs will", "no damage", "minor"), -4, *glare),
        made("Crack Open", "1d10+4", ("close", "vs fortitude", "free", "encounter"), -2, "prone", "until removed"),
        made("Stoke", "2d8+6", ("melee", "vs ac", "push 1", "encounter", "2 attacks")),
    )
    assert "Of Crack Open: Trigger: The warden drops to 0 hit points" in block.left_out


COPIES = {
    "one line": lambda text: " ".join(text.split()),
    "no glyphs": lambda text: ICON.sub("", text).replace("✦", ""),
    "one line with no glyphs": lambda text: " ".join(ICON.sub("", text).replace("✦", "").split()),
    "a cell to a line": lambda text: text.replace("\t", "\r\n\r\n"),
    "cells run together": lambda text: re.sub(r"\t(?=Level|XP|Init|Perc)", "", text),
    "a symbol font": lambda text: ICON.sub("5 ", text).replace("✦", "F").replace("⚄ ⚅", "5 6"),
    "private glyphs": lambda text: ICON.sub("\uf06d", text).replace("✦", "\uf0b7"),
    "swords": lambda text: ICON.sub("(⚔) ", text),
    "joined icons": lambda text: ICON.sub(lambda icon: icon[0][0].replace("O", ""), text),
    "a wiki's pictures": lambda text: ICON.sub("Melee.png ", text).replace("⚄ ⚅", "D6 (5).png D6 (6).png"),
    "square brackets": lambda text: re.sub(r"(?m)(Level .*|XP \d+|^[mMRC](?= ))", r"[\1]", text),
    "ligatures": lambda text: text.replace("Reflex", "Refl ex").replace("fire", "ﬁ re").replace("dama", "dam-\na"),
    "dashes": lambda text: text.replace("-", "\u2011").replace("–", "−").replace(" ", "\xa0"),
    "markdown": lambda text: re.sub(r"\b(HP|AC|Hit:|Tongs|Gaff)", r"**\1**", text),
    "commas": lambda text: text.replace("standard;", "standard,").replace("vs.", "vs"),
    "no full stops": lambda text: re.sub(r"(?m)\.$", "", text),
    "capitals": str.upper,
    "small letters": str.lower,
    **{f"{n} wide": lambda text, n=n: textwrap.fill(" ".join(text.split()), n) for n in (28, 37, 46, 55)},
}


@pytest.mark.parametrize("text", [OLDER, NEWER], ids=["older", "newer"])
@pytest.mark.parametrize("copy", COPIES)
def test_however_it_was_copied(text, copy):
    clean, copied = read(text), read(COPIES[copy](text))
    assert repr((copied.name, copied.sheet)).lower() == repr((clean.name, clean.sheet)).lower()


def test_a_web_pages_title_and_a_minion():
    block = read(
        "Reed SprigSmall fey humanoid, goblinLevel 1 Minion XP 25\nHP 1; a missed attack never damages a minion.\n"
        "Speed 6; see also Reed Step\n Thorn (standard, at-will)  Weapon\n+5 vs AC; 4 damage (5 when flanking).\n"
        "Str 9 (-1)\nDescription: Its Will 3 is legend."
    )
    assert (block.name, block.sheet.rank, block.sheet.stats) == ("Reed Sprig", "minion", {"str": -1, "attack": 5})
    assert block.sheet.powers == (made("Thorn", "4", ("melee", "vs ac")),)
    assert "Of Thorn: (5 when flanking)" in block.left_out and "AC, Fortitude" in block.doubts[0]


@pytest.mark.parametrize(
    "entry",
    [
        "Root (minor; encounter)\nThe hog heals 2d6 damage.",
        "Root (standard; at-will)\nOne ally makes two basic attacks.",
        "Root (standard; at-will)\nThe hog makes two tusk attacks and a bite attack.",
        "Root (standard; at-will)\nThe hog makes a bite attack and two tusk attacks.",
        "Root (standard; at-will)\nThe hog makes two hoof attacks.",
        "Root (move; at-will)\nThe hog gains +2 vs. Will.",
        "Root (standard; at-will)\n+6 vs. AC; 2d6 + Constitution modifier damage.",
        "Root (standard; at-will)\n+6 vs. AC",
        "Traits\nRoot ✦ Aura 1\nEnemies that enter are attacked: +4 vs. Will; 1d6 damage.",
    ],
)
def test_what_is_no_plain_attack_is_named_and_never_made_one(entry):
    block = read(TOP + TUSK + entry)
    assert block.sheet.powers == (made("Tusk", "1d8+2", ("melee", "vs ac")),)
    assert "Root" in " ".join(block.left_out)


@pytest.mark.parametrize(
    "rest",
    [
        "if the target is prone it is dazed (save ends)",
        "the target is dazed (save ends) if it is bloodied",
        "the target is slowed",
        "one ally makes two basic attacks",
        "the hog makes a secondary attack. Secondary Attack: +4 vs. Will; 1d6 damage. Miss: Half damage",
    ],
)
def test_a_rider_that_is_not_plain_is_quoted(rest):
    block = read(f"{TOP}{TUSK[:-2]}, and {rest}.")
    assert block.sheet.powers == (made("Tusk", "1d8+2", ("melee", "vs ac")),)
    assert f"Of Tusk: {rest}" in block.left_out


@pytest.mark.parametrize(
    ("use", "traits"),
    [
        ("(standard; recharge 5-6)", ("recharge 5",)),
        ("(standard; recharge ⚅)", ("recharge 6",)),
        ("(standard; recharges when first bloodied)", ("encounter",)),
        ("(minor 1/round; 2/encounter)", ("minor", "2 uses")),
        ("(immediate interrupt, when hit; daily)", ("immediate", "daily")),
        ("(when reduced to 0 hit points)", ("free",)),
        ("(Standard; At-Will):", ()),
    ],
)
def test_actions_and_usages(use, traits):
    assert traits_of(read(f"{TOP}Gore {use} +6 vs. AC; 1d8 damage").sheet.powers[0]) == ("melee", "vs ac", *traits)


def test_numbers_with_a_condition_are_left_out():
    block = read(f"{TOP}Resist 10 cold (while bloodied), insubstantial\nSaving Throws +5 against charm\n{TUSK}")
    assert block.sheet.tags == ("insubstantial",) and not {"saves", "resist cold"} & set(block.sheet.stats)
    assert {"resist 10 cold (while bloodied)", "saving throws +5 against charm"} <= set(block.left_out)


@pytest.mark.parametrize("line", ["XP 150", "Senses Perception +1; darkvision", "Bloodied 25", "Speed 6, fly 4"])
def test_a_trait_among_the_numbers_is_quoted(line):
    trait = "Bristles Any enemy that grabs the hog takes 5 damage"
    assert trait in read(f"Hog Level 3 Brute\n{line}\n{trait}.\nHP 50\n{TUSK}").left_out


@pytest.mark.parametrize("after", ["Darkvision", "Thick Hide\nWhile bloodied, the hog is slow."])
def test_a_resistance_ends_where_the_next_cell_starts(after):
    assert read(f"{TOP}Resist 5 cold\n{after}\n{TUSK}").sheet.stats["resist cold"] == 5


def test_traits_whose_heading_was_lost_are_named():
    assert "Oven Breath, Glazed Hide" in " ".join(read(NEWER.replace("Traits\n", "")).left_out)


def test_a_usage_that_is_not_written_is_named():
    assert "so it is at-will" in read(TOP + TUSK.replace("; at-will", "")).left_out[0]


def test_an_attack_with_no_heading_is_quoted():
    block = read(f"{TOP}Tusk +6 vs AC; 1d8 damage")
    assert "No attack was found" in block.doubts[0] and "Tusk +6 vs AC" in block.left_out[0]


def test_skill_combat_takes_ongoing_damage_as_a_trait():
    reed = read(OLDER, "skill").sheet.powers[1]
    assert (reed.number("ongoing"), reed.effect.name) == (5, "slowed")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Hog\nArmor Class 12\nHit Points 11 (2d8 + 2)", "No level and role"),
        (TOP.replace("HP 50", ""), "No hit points"),
        (TOP.replace("HP 50", "HP 5.5"), "whole number"),
        (TOP.replace("Level 3", "Level 99"), "level must be"),
        (OLDER + NEWER, "more than one"),
        (TOP + "x" * MAX_BLOCK, "at most 4,000"),
    ],
)
def test_refusals(text, why):
    with pytest.raises(RuleError, match=why):
        read(text)
