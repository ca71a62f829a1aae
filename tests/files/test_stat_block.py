"""Reading a pasted stat block."""

import re
import textwrap
from dataclasses import replace

import pytest

from bot.files.stat_block.reading import MAX_BLOCK, read_stat_block
from rules.core.power import WHEN_BLOODIED
from rules.core.sheet import SheetNote
from rules.errors import RuleError
from rules.powers.act import ACTION_POINT
from rules.systems import SYSTEMS
from rules.systems.skill.damage import damage as table_damage
from tests.files.stat_blocks import NEWER, OLDER
from tests.powers import made, traits_of

TOP = "Burr Hog Level 3 Brute\nInitiative +2\nHP 50\nAC 15; Fortitude 16, Reflex 14, Will 13\nSpeed 6\n"
TUSK = "m Tusk (standard; at-will)\n+6 vs. AC; 1d8 + 2 damage.\n"
ICON = re.compile(r"(?m)^[mMRCAO] (?=[A-Z])")


def read(text, system="boxes"):
    return read_stat_block(text, SYSTEMS[system])


def by_hand(block):
    """The notes that matter, by title."""
    return {note.title: note.text for note in block.sheet.notes if note.matters}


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
        ACTION_POINT,
    )
    assert not block.doubts
    assert by_hand(block) == {
        "Reek of the Fen": "(Poison) aura 2; allies in the aura gain resist 5 cold and regeneration 2.",
        "Slip Under": "(immediate reaction, when missed by a melee attack; at-will) "
        "The chief shifts 1 square and gains +2 vs. Reflex attacks.",
        "Mud Sense": "The chief deals an extra 1d6 damage to prone targets.",
    }
    fire = "(standard; recharge 5 6) Fire Close blast 3; +7 vs. Reflex; 2d8 + 3 fire damage. Miss: Half damage."
    assert SheetNote(fire, "Fen Fire", matters=False) in sheet.notes
    assert sheet.notes[-1] == SheetNote(
        "Medium natural humanoid (reptile); XP 350; low-light vision; Speed 6 (swamp walk), swim 4; Alignment Evil; "
        "Languages Common, Draconic; Equipment gaff, hide armor",
        matters=False,
    )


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
        made(
            "Crack Open",
            "1d10+4",
            ("close", "vs fortitude", "free", "encounter"),
            -2,
            "prone",
            "until the start of the target's next turn",
        ),
        made("Stoke", "2d8+6", ("melee", "vs ac", "push 1", "encounter", "2 attacks")),
    )
    assert list(by_hand(block)) == ["Oven Breath", "Glazed Hide", "Glare of Coals", "Bank the Fire", "Crack Open"]
    assert "Trigger: The warden drops to 0 hit points." in by_hand(block)["Crack Open"]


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
    "a list": lambda text: re.sub(r"(?m)^(?=\w)", "- ", text),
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
    sheets = [repr((one.name, replace(one.sheet, notes=()))).lower() for one in (copied, clean)]
    assert sheets[0] == sheets[1]
    if copy not in ("capitals", "small letters"):
        assert list(by_hand(copied)) == list(by_hand(clean))


@pytest.mark.parametrize("speed", ["fl y 8 (hover), overland fl ight 12", "overland ﬂ ight 12"])
def test_a_gap_after_a_ligature_leaves_speed_as_colour(speed):
    block = read(OLDER.replace("swim 4", speed))
    assert by_hand(block) == by_hand(read(OLDER))
    assert any("overland flight 12" in note.text for note in block.sheet.notes)


def test_a_web_pages_title_and_a_minion():
    block = read(
        "Reed SprigSmall fey humanoid, goblinLevel 1 Minion XP 25\nHP 1; a missed attack never damages a minion.\n"
        "Speed 6; see also Reed Step\n Thorn (standard, at-will)  Weapon\n+5 vs AC; 4 damage (5 when flanking).\n"
        "Str 9 (-1)\nDescription: Its Will 3 is legend."
    )
    assert (block.name, block.sheet.rank, block.sheet.stats) == ("Reed Sprig", "minion", {"str": -1, "attack": 5})
    assert block.sheet.powers == (made("Thorn", "4", ("melee", "vs ac")),)
    assert list(by_hand(block)) == ["Thorn"] and "AC, Fortitude" in block.doubts[0]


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
    assert list(by_hand(block)) == ["Root"]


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
    assert rest in by_hand(block)["Tusk"]


@pytest.mark.parametrize(
    ("use", "traits"),
    [
        ("(standard; recharge 5-6)", ("recharge 5",)),
        ("(standard; recharge ⚅)", ("recharge 6",)),
        ("(standard; recharges when first bloodied)", ("encounter", WHEN_BLOODIED)),
        ("(standard; recharges when the hog is first bloodied)", ("encounter", WHEN_BLOODIED)),
        ("(standard; recharge ⚅ or when first bloodied)", ("recharge 6", WHEN_BLOODIED)),
        ("(standard; encounter; recharges when first bloodied)", ("encounter", WHEN_BLOODIED)),
        ("(standard; recharges when an ally is first bloodied)", ("encounter",)),
        ("(free, when first bloodied; encounter)", ("free", "encounter")),
        ("✦ Recharge when first bloodied\nAttack:", ("encounter", WHEN_BLOODIED)),
        ("(minor 1/round; 2/encounter)", ("minor", "encounter", "2 uses")),
        ("(standard; 3/day)", ("daily", "3 uses")),
        ("(standard; twice per encounter)", ("encounter", "2 uses")),
        ("(immediate interrupt, when hit; daily)", ("immediate", "daily")),
        ("(when reduced to 0 hit points)", ("free", "encounter")),
        ("(when an enemy shifts)", ("free",)),
        ("(basic; minor; encounter)", ("minor", "encounter")),
        ("(Standard; At-Will):", ()),
    ],
)
def test_actions_and_usages(use, traits):
    assert traits_of(read(f"{TOP}Gore {use} +6 vs. AC; 1d8 damage").sheet.powers[0]) == ("melee", "vs ac", *traits)


def test_numbers_with_a_condition_are_left_out():
    block = read(f"{TOP}Resist 10 cold (while bloodied), insubstantial\nSaving Throws +5 against charm\n{TUSK}")
    assert block.sheet.tags == ("insubstantial",) and not {"saves", "resist cold"} & set(block.sheet.stats)
    assert by_hand(block) == {"Resist": "10 cold (while bloodied)", "Saving Throws": "+5 against charm"}


@pytest.mark.parametrize("line", ["XP 150", "Senses Perception +1; darkvision", "Bloodied 25", "Speed 6, fly 4"])
def test_a_trait_among_the_numbers_is_quoted(line):
    trait = "Any ally that grabs the hog gains resist 5 fire."
    block = read(f"Hog Level 3 Brute\n{line}\nBristles {trait}\nHP 50\n{TUSK}")
    assert by_hand(block) == {"Bristles": trait} and "resist fire" not in block.sheet.stats


@pytest.mark.parametrize("after", ["Darkvision", "Thick Hide\nWhile bloodied, the hog is slow."])
def test_a_resistance_ends_where_the_next_cell_starts(after):
    assert read(f"{TOP}Resist 5 cold\n{after}\n{TUSK}").sheet.stats["resist cold"] == 5


def test_traits_whose_heading_was_lost_are_named():
    assert by_hand(read(NEWER.replace("Traits\n", ""))) == by_hand(read(NEWER))


def test_a_usage_that_is_not_written_is_named():
    assert read(TOP + TUSK.replace("; at-will", "")).doubts == ("Tusk: no usage is given, so at-will.",)


def test_an_attack_with_no_heading_is_quoted():
    block = read(f"{TOP}Tusk +6 vs AC; 1d8 damage")
    assert "No attack was found" in block.doubts[0] and by_hand(block) == {"": "Tusk +6 vs AC; 1d8 damage"}


@pytest.mark.parametrize("joint", ["\n", " "])
@pytest.mark.parametrize(
    ("heading", "usage"),
    [
        ("Howl (standard, recharge ⚅", ("recharge 6",)),
        ("Howl (standard, recharge ⚄ ⚅ ✦ Psychic", ("recharge 5",)),
        ("Howl (minor; encounter", ("minor", "encounter")),
        ("Howl (standard; recharges when first bloodied", ("encounter", WHEN_BLOODIED)),
        ("Howl (psychic ✦ Encounter\nAttack:", ("encounter",)),
    ],
)
def test_a_bracket_that_is_never_closed(heading, usage, joint):
    lines = (
        *("Claw (standard, at-will)", "+6 vs AC; 1d6+3 damage.", "Flurry (standard, at-will)"),
        *("The ghast makes two claw attacks.", heading, "Close burst 2; +4 vs Will; 3d6+3 psychic damage."),
    )
    block = read(TOP + joint.join(lines))
    assert block.sheet.powers[1:] == (
        made("Howl", "3d6+3 psychic", ("close", "vs will", *usage), -2),
        made("Flurry", "1d6+3", ("melee", "vs ac", "2 attacks")),
    )
    assert not by_hand(block) and not block.doubts


@pytest.mark.parametrize("name", ["Grum the Loud", "Huge Shadow Beast", "Half-Orc Hunter"])
@pytest.mark.parametrize("order", ["{}\n{}\nLevel 3 Brute", "{} {} Level 3 Brute", "{} Level 3 Brute\n{} XP 150"])
@pytest.mark.parametrize(
    "kind",
    [
        "Medium natural humanoid, half-orc",
        "Medium shadow humanoid (undead), shadar-kai",
        "Medium natural humanoid human , human",
        "Medium Natural Humanoid, Half-Elf",
        "Large fey magical beast (mount,\nreptile)",
        "Medium humanoid, kuo-toa",
    ],
)
def test_a_size_and_a_race_are_no_part_of_the_name(name, order, kind):
    block = read(f"{order.format(name, kind)}\n{TOP.partition('Brute')[2]}{TUSK}")
    assert (block.name, block.doubts, by_hand(block)) == (name, (), {})


@pytest.mark.parametrize(
    ("trait", "regen", "tags", "matters"),
    [
        ("Regeneration\nThe troll regains 5 hit points whenever it starts its turn.", 5, (), False),
        ("Knit (healing)\nGrum regains 5 hit points at the start of his turn. Fire stops this.", 5, (), True),
        ("Regeneration 5\nWhenever the troll starts its turn, it regains 5 hit points.", 5, (), False),
        ("Regeneration\nWhile bloodied, the troll regains 5 hit points whenever it starts its turn.", None, (), True),
        ("Regeneration\nThe troll regains 5 hit points whenever it starts its turn in water.", None, (), True),
        ("Balm ✦ Aura 2\nEach ally regains 5 hit points whenever it starts its turn.", None, (), True),
        ("Insubstantial\nThe shade takes half damage from any damage source.", None, ("insubstantial",), False),
        ("Insubstantial\nThe shade takes half damage from all attacks, except force.", None, ("insubstantial",), True),
        ("Insubstantial\nWhile in darkness, the shade takes half damage.", None, (), True),
        ("Swarm\nThe swarm takes half damage from melee and ranged attacks.", None, (), True),
    ],
)
def test_traits_that_are_stats(trait, regen, tags, matters):
    block = read(f"{TOP}Traits\n{trait}\nStandard Actions\n{TUSK}")
    assert (block.sheet.stats.get("regen"), block.sheet.tags, bool(by_hand(block))) == (regen, tags, matters)
    assert block.sheet.notes[0].text.endswith(trait.partition("\n")[2])


@pytest.mark.parametrize(
    ("line", "regen"),
    [
        ("Regeneration 5 (if the hog takes fire damage, it does not function)", 5),
        ("Regeneration 5 (only while bloodied)", None),
    ],
)
def test_regeneration_among_the_numbers(line, regen):
    block = read(f"{TOP}{line}\n{TUSK}")
    assert (block.sheet.stats.get("regen"), by_hand(block)) == (regen, {"Regeneration": line.partition(" ")[2]})


@pytest.mark.parametrize("line", ["Resist insubstantial", "Traits\nInsubstantial\nThe hog takes half damage."])
def test_being_insubstantial_matters_where_the_system_does_not_play_it(line):
    assert [bool(by_hand(read(f"{TOP}{line}\n{TUSK}", one))) for one in ("boxes", "strikes")] == [False, True]


def test_a_sentence_among_the_numbers_gives_no_stat():
    block = read(f"{TOP}Shroud Nearby hogs gain resist 5 fire.\n{TUSK}")
    assert by_hand(block) == {"": "Shroud Nearby hogs gain resist 5 fire"} and "resist fire" not in block.sheet.stats


def test_a_variable_resistance_is_no_power():
    block = read(f"{TOP}Resist 5 fire and cold, 10 variable (1/encounter)\nAction Points 1\n{TUSK}")
    assert by_hand(block) == {"Resist": "10 variable (1/encounter)"} and ACTION_POINT in block.sheet.powers
    assert (block.sheet.stats["resist fire"], block.sheet.stats["resist cold"]) == (5, 5)


@pytest.mark.parametrize(
    ("icon", "reach", "meant"),
    [
        *((icon, "", "ranged") for icon in ("(➶)", "➶", "r", "R", "[r]", "\uf072", "Basicranged.png", "🏹")),
        *((icon, "", "close") for icon in ("ᗕ", "C", "Close.png")),
        ("✻", "", "area"),
        ("(⚔)", "", "melee"),
        ("", "burst 2 within 10; ", "area"),
        ("", "Area wall 6 within 10 squares; ", "area"),
        ("", "Blast 3; ", "close"),
        ("", "5/10; ", "ranged"),
        ("➶", "Close blast 3; ", "close"),
    ],
)
def test_the_reach_is_the_texts_or_else_the_icons(icon, reach, meant):
    block = read(f"{TOP}{icon} Ray (standard, at-will)\n{reach}+6 vs AC; 1d8 damage.")
    assert block.sheet.powers == (made("Ray", "1d8", (meant, "vs ac")),) and not by_hand(block)


def test_powers_of_one_name_all_arrive():
    spears = "".join(
        f"{icon} Spear (standard; at-will)\n{said} damage.\n"
        for icon, said in (("m", "+6 vs AC; 1d8"), ("r", "Ranged 5; +6 vs AC; 1d6"), ("M", "+6 vs AC; 2d8"))
    )
    block = read(f"{TOP}{spears}R Volley (standard; at-will)\nThe hog makes two spear attacks.")
    assert [(one.name, str(one.damage)) for one in block.sheet.powers] == [
        ("Spear", "1d8"), ("Spear (ranged)", "1d6"), ("Spear 2", "2d8"), ("Volley", "1d6"),
    ]  # fmt: skip
    assert [note.title for note in block.sheet.notes] == [*(one.name for one in block.sheet.powers), ""]


@pytest.mark.parametrize("name", ["Longsword +1", "Hack, Slash", "Axe (two-handed)", "Ray 2", "dire Ray"])
def test_an_odd_name_still_starts_a_power(name):
    block = read(f"{TOP}Root (move; at-will)\nThe hog shifts.\n{name} (standard; at-will)\n+6 vs AC; 1d8 damage.")
    (power,) = block.sheet.powers
    assert (power.name, power.action) == (name.replace(",", "").partition(" (")[0], "standard")


@pytest.mark.parametrize(
    ("said", "damage", "matters"),
    [
        ("+7 vs AC; 1d8+4 damage plus 10 cold damage", "1d8+4[untyped]+10[cold]", False),
        ("+7 vs AC; 1d8+4 damage, and 1d6 fire damage plus 2 acid", "1d8+4[untyped]+1d6[fire]+2[acid]", False),
        ("+7 vs AC; 1d8+4 damage plus 10 cold damage if the target is prone", "1d8+4", True),
        ("+7 vs AC; (+1 to hit while bloodied)1d8+4 damage", "1d8+4", True),
        ("+7 vs AC; ((+8 while bloodied))1d8+4 damage", "1d8+4", True),
        ("+7 vs AC (+9 vs AC while bloodied); 1d8+4 damage", "1d8+4", True),
        ("Attack: +7 vs. AC, or +9 vs. AC while bloodied. Hit: 1d8+4 damage", "1d8+4", True),
        ("+7 vs AC; the target is grabbed and takes 2d6 fire damage", "2d6 fire", True),
        ("+7 vs AC; 1d8+4 fire or cold damage", "1d8+4", True),
        ("+7 vs AC; 1d8+4 acid, cold, fire, lightning, or thunder damage", "1d8+4", True),
        ("+7 vs AC; 1d8+4 damage plus 1d6 acid, cold, or fire damage", "1d8+4", True),
        ("+7 vs AC; 1d8+4 damage plus 1d6+2 fire damage if the target is prone", "1d8+4", True),
        ("+7 vs AC; 1d8+4 damage plus 5 fire and cold damage if the target is prone", "1d8+4", True),
        ("+7 vs AC; 1d8+4 damage plus 5 cold damage plus 1d6 cold damage", "1d8+4[untyped]+5[cold]+1d6[cold]", False),
        ("+7 vs AC; 1d8+4 (crit 2d8+12) fire damage", "1d8+4 fire", True),
        ("+7 vs AC; reach 2; 1d8+4 damage", "1d8+4", False),
        ("Requires tusk; +7 vs AC; 1d8+4 damage", "1d8+4", False),
    ],
)
def test_damage_is_found_among_remarks(said, damage, matters):
    block = read(f"{TOP}{TUSK}Gore (standard; at-will)\n{said}.")
    assert block.sheet.powers[1] == made("Gore", damage, ("melee", "vs ac"), 1)
    assert (bool(by_hand(block)), block.doubts) == (matters, ())


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    ("said", "most", "types", "hits"),
    [
        ("1d8+4 fire damage plus 10 fire damage", 22, {("fire",)}, 4),
        ("1d8+4 damage plus 5 damage", 17, {()}, 3),
        ("1d8 damage plus 5 damage", 13, {()}, 2),
        ("1d8+4 damage plus 1d6 damage", 18, {()}, 3),
        ("1d8+4 damage plus 1d6 fire damage plus 5 fire damage", 23, {(), ("fire",)}, 4),
    ],
)
def test_extra_damage_of_the_same_type_is_no_modifier(said, most, types, hits, system):
    (power,) = read(f"{TOP}Gore (standard; at-will)\n+6 vs AC; {said}.", system).sheet.powers
    assert (power.damage.expression.maximum().total, set(power.damage.types())) == (most, types)
    assert table_damage(3, power).full == hits


def test_half_on_a_miss_matters_where_the_system_does_not_play_it():
    text = f"{TOP}{TUSK}Miss: Half damage."
    assert [list(by_hand(read(text, one))) for one in ("boxes", "skill", "strikes")] == [[], [], ["Tusk"]]


@pytest.mark.parametrize(
    ("entries", "doubted"),
    [
        ("Kick (standard; at-will)", False),
        ("Withering Ray (standard; at-will)", True),
        ("Stare (standard; at-will) Gaze\n", True),
        ("Howl (standard; at-will)\nTargets enemies;", True),
        (f"{TUSK}Spine (standard; at-will)", True),
        (f"{TUSK}A Spine (standard; at-will)", True),
        (f"{TUSK}M Spine (standard; at-will)", False),
        (f"{TUSK}(⚔) Burning Breath (standard; at-will)", False),
        (f"{TUSK}Spine (standard; at-will)\nReach 2;", False),
        (f"{TUSK}Longsword (standard; at-will)", False),
        (f"{TUSK}Spine (standard; at-will)\nRequires longsword; targets a creature within 5 squares;", True),
        (f"{TUSK}Kick (immediate reaction, when an adjacent enemy shifts; at-will)", False),
    ],
)
def test_melee_is_named_as_a_guess_unless_the_text_bears_it_out(entries, doubted):
    block = read(f"{TOP}{entries} +6 vs AC; 1d8 damage.")
    power = block.sheet.powers[-1]
    doubt = f"{power.name}: no range or icon is given, so melee. If that is wrong, type one in, as in Ranged 10."
    assert (power.reach, block.doubts) == ("melee", (doubt,) * doubted)


JAB = "Standard Actions\nJab ✦ At-Will\nAttack: Melee 1 (one creature); +6 vs. AC\nHit: 1d8 damage.\n"


@pytest.mark.parametrize("heading", ["Lash Out", "⚔ Lash Out", "Lash Out (weapon)"])
@pytest.mark.parametrize(
    ("section", "said", "traits"),
    [
        ("", "Effect: The hog uses jab twice.", ("2 attacks",)),
        ("Minor Actions\n", "Attack: Melee 1; +6 vs. AC\nHit: 1d8 damage.", ("minor",)),
        ("Triggered Actions\n", "Trigger: It is hit.\nAttack (Free Action): Melee 1; +6 vs. AC\nHit: 1d8", ("free",)),
    ],
)
def test_a_power_with_no_usage_is_not_swallowed_by_the_one_above(heading, section, said, traits):
    block = read(f"{TOP}{JAB}{section}{heading}\n{said}")
    assert block.sheet.powers[1] == made("Lash Out", "1d8", ("melee", "vs ac", *traits))
    assert (list(by_hand(block)), block.doubts) == (["Lash Out"], ("Lash Out: no usage is given, so at-will.",))


def test_words_that_ran_together_are_parted_except_in_the_name():
    top = TOP.replace("Burr Hog", "BristleBack").replace(
        "+2\n", "+2 Senses low-light visionSour Reek aura 1; it stinks."
    )
    block = read(f"{top}{JAB}Double JabAt-Will\nEffect: The hog uses jab twice.")
    assert (block.name, [one.name for one in block.sheet.powers]) == ("BristleBack", ["Jab", "Double Jab"])
    assert list(by_hand(block)) == ["Sour Reek"]


@pytest.mark.parametrize("line", ["Action Points 1", "Saving Throws +2; Action Points 1", "Action Points 1\nSpeed 6"])
def test_a_trait_that_lost_its_name_is_no_part_of_the_number_above(line):
    trait = "The hog takes half damage from all attacks, except force."
    block = read(f"{TOP}{line}\n{trait}\n{JAB}")
    assert (by_hand(block), block.sheet.tags) == ({"": trait}, ("insubstantial",))
    assert ACTION_POINT in block.sheet.powers


def test_errata_change_nothing():
    errata = (
        'Revision (3/4/2009) Replace "HP 60" with "HP 50", and remove Kick (standard; at-will) +1 vs AC; 1d4 damage'
    )
    block = read(f"{TOP}{TUSK}Str 9 (-1)\n{errata}")
    assert (block.sheet.hp, len(block.sheet.powers), by_hand(block)) == (50, 1, {})
    assert block.sheet.notes[-1].text.endswith(errata)


def test_ongoing_damage_alone():
    text = f"{TOP}Brand ✦ At-Will\nAttack: Melee 1 (one creature); +6 vs. AC\nHit: Ongoing 15 fire damage"
    burning = made("Brand", None, ("melee", "vs ac", "no damage"), 0, "ongoing 15 fire", "save ends")
    assert read(text).sheet.powers == (burning,)
    assert read(text, "skill").sheet.powers == (made("Brand", "0 fire", ("melee", "vs ac", "ongoing 15")),)


def test_damage_that_may_come_later_is_not_dealt_on_the_hit():
    block = read(f"{TOP}Hex (standard; at-will)\n+6 vs Will; the target takes 10 damage if it moves.")
    assert block.sheet.powers == (made("Hex", None, ("melee", "vs will", "no damage")),) and by_hand(block)


def test_an_attack_that_cannot_be_read_is_a_warning():
    block = read(f"{TOP}{TUSK}Gore (standard; at-will)\n+6 vs ; 3d8 damage.")
    assert block.doubts == ("Gore: the attack roll could not be read, so only a note is kept.",)


CLAW = "m Iron Claws (standard; at-will)\n+8 vs. Reflex; 1d6 damage.\n"


@pytest.mark.parametrize(
    ("said", "made_in_turn", "matters"),
    [
        ("The hog makes one tusk attack and two claw attacks.", "TCC", False),
        ("The hog makes two iron claw attacks and then makes a tusk attack.", "CCT", False),
        ("Effect: The hog uses tusk once and iron claws twice.", "TCC", False),
        ("Grum uses tusk, iron claws, and tusk.", "TCT", False),
        ("The hog makes two melee basic attacks.", "TT", False),
        ("The hog makes eight tusk attacks.", "T" * 8, False),
        ("The hog uses tusk and iron claws or uses tusk twice.", "TC", True),
        ("The hog shifts 2 squares and makes two tusk attacks.", "TT", True),
        ("The hog makes two tusk attacks. If both hit, +4 vs. Will; 3d6 damage.", "TT", True),
    ],
)
def test_several_attacks(said, made_in_turn, matters):
    block = read(f"{TOP}{TUSK}{CLAW}Frenzy (minor; encounter)\n{said}")
    frenzy, each = block.sheet.powers[2], {"T": ("1d8+2", 0), "C": ("1d6", 2)}
    assert [(str(one.damage), one.bonus) for one in frenzy.sequence] == [each[one] for one in made_in_turn]
    assert (frenzy.name, frenzy.action, frenzy.usage, bool(by_hand(block))) == ("Frenzy", "minor", "encounter", matters)


def test_a_power_that_another_recharges():
    breath = "Breath (standard; recharge ⚅)\nClose blast 3; +4 vs. Reflex; 2d6 damage.\n"
    block = read(f"{TOP}{breath}Gasp (free, when first bloodied; encounter)\nIts breath recharges, and it uses it.")
    assert WHEN_BLOODIED in block.sheet.powers[0].traits and list(by_hand(block)) == ["Gasp"]


@pytest.mark.parametrize(("points", "uses"), [(0, []), (1, [0]), (2, [2])])
def test_action_points(points, uses):
    powers = read(f"{TOP}Action Points {points}\n{TUSK}").sheet.powers
    assert [one.number("uses") for one in powers if "extra action" in one.traits] == uses


@pytest.mark.parametrize("role", ["Brute", "Brutes"])
def test_a_level_above_thirty(role):
    sheet = read(TOP.replace("Level 3 Brute", f"Level 33 Solo {role}") + TUSK).sheet
    assert (sheet.level, sheet.rank, sheet.role) == (33, "solo", "brute")


def test_tactics_do_not_matter_but_a_trait_of_that_name_does():
    block = read(f"{TOP}{TUSK}Herd Tactics\nThe hog flanks.\nStr 9 (-1)\nBurr Hog Tactics\nThe hog charges.")
    assert list(by_hand(block)) == ["Herd Tactics"] and "The hog charges." in block.sheet.notes[-1].text


def test_skill_combat_takes_ongoing_damage_as_a_trait():
    reed = read(OLDER, "skill").sheet.powers[1]
    assert (reed.number("ongoing"), reed.effect.name) == (5, "slowed")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Hog\nArmor Class 12\nHit Points 11 (2d8 + 2)", "No level and role"),
        (TOP.replace("HP 50", ""), "No hit points"),
        (TOP.replace("HP 50", "HP 5.5"), "whole number"),
        (TOP.replace("Level 3", "Level 99"), "Level must be"),
        (OLDER + NEWER, "more than one"),
        (TOP + "x" * MAX_BLOCK, "at most 4,000"),
    ],
)
def test_refusals(text, why):
    with pytest.raises(RuleError, match=why):
        read(text)


@pytest.mark.parametrize(
    ("said", "situational"),
    [
        ("+7 vs AC against a prone target", True),
        ("+7 vs AC; targets a dazed creature", True),
        ("Requires combat advantage; +7 vs AC", True),
        ("Requirement: The hog must be bloodied. Attack: Melee 1 (one creature); +7 vs. AC", True),
        ("Attack: Melee 1 (one creature grabbed by the hog); +7 vs. AC", True),
        ("Requirement: The hog must be wielding a spear. Attack: Melee 1 (one creature); +7 vs. AC", False),
        ("+7 vs AC (+8 against a bloodied target)", False),
        ("+7 vs AC; (+1 to hit while bloodied)", False),
    ],
)
def test_an_attack_with_a_requirement_is_situational(said, situational):
    block = read(f"{TOP}{TUSK}Gore (standard; at-will)\n{said}; 1d8+4 damage.")
    assert block.sheet.powers[1] == made("Gore", "1d8+4", ("melee", "vs ac", *["situational"] * situational), 1)
    assert (bool(by_hand(block)), block.doubts) == (True, ())
