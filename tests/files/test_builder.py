import pytest

from bot.files.builder.reading import MAX_TAGS, read_character
from rules.core.game import Caller, Game
from rules.core.power import Power
from rules.engine import apply
from rules.errors import RuleError
from rules.powers.act import SECOND_WIND
from rules.validation import check_game
from tests.files.builders import BASIC, DART, GLARE, KIND_WORD, ONLINE, dnd4e, power, weapon
from tests.powers import made, traits_of


def sheet_of(data):
    game = apply(Game(), read_character(data), Caller(1, "Ana")).game
    check_game(game)
    return game.party[0].sheet


def read_power(xml):
    return next(one for one in sheet_of(dnd4e([DART, xml])).powers if one.name != "Ember Dart")


@pytest.mark.parametrize("aliases", [True, False])
def test_the_numbers(aliases):
    sheet = sheet_of(dnd4e(aliases=aliases))
    assert (sheet.hp, sheet.level, sheet.role) == (33, 3, "controller")
    assert sheet.stats == {
        "ac": 19,
        "fortitude": 14,
        "reflex": 18,
        "will": 15,
        "attack": 7,
        "initiative": 3,
        "surges": 8,
        "str": -1,
        "con": 1,
        "dex": 2,
        "int": 4,
        "wis": 1,
        "cha": 0,
        "arcana": 11,
        "athletics": -3,
        "class_hp": 4,
    }


def test_the_offline_builders_powers():
    assert sheet_of(dnd4e()).powers == (
        made("Ember Dart", "1d8+6 fire", ("at-will", "ranged", "vs reflex")),
        made("Melee Basic Attack", "1d4-1", ("at-will", "melee", "vs ac"), -7),
        made("Hail Crown", "2d6+2d6+16 cold", ("daily", "ranged", "vs fortitude"), 2),
        made("Kind Word", None, ("encounter", "minor", "utility")),
        made("Dread Glare", None, ("encounter", "ranged", "vs will", "no damage"), -2),
    )


def test_the_online_builder_adds_reach_and_misses():
    assert {one.name: traits_of(one) for one in sheet_of(dnd4e(ONLINE)).powers} == {
        "Ember Dart": ("at-will", "ranged", "vs reflex"),
        "Melee Basic Attack": ("at-will", "melee", "vs ac"),
        "Hail Crown": ("daily", "close", "vs fortitude", "half on miss"),
        "Quick Step": ("encounter", "move", "personal", "utility"),
    }


@pytest.mark.parametrize(
    ("written", "kind", "defence", "damage", "deed"),
    [
        ("4", "", "AC", "4", "attack"),
        ("1d6 + -1", "Cold, Necrotic", "AC", "1d6-1 cold necrotic", "attack"),
        ("1d6", "Healing", "AC", "1d6", "attack"),
        ("As Above", "", "AC", None, "no damage"),
        ("", "Fire", "AC", None, "no damage"),
        ("0", "", "AC", None, "no damage"),
        ("2d6", "", "Unknown", None, "utility"),
        ("2d6", "", "", None, "utility"),
    ],
)
def test_damage(written, kind, defence, damage, deed):
    read = read_power(power("Odd", weapon(3, written, defence, kind)))
    assert (read.damage and str(read.damage), read.deed) == (damage, deed)


@pytest.mark.parametrize(
    ("written", "action"),
    [
        ("Immediate Interrupt", "immediate"),
        ("Opportunity Action", "immediate"),
        ("No Action", "free"),
        ("", "standard"),
    ],
)
def test_actions(written, action):
    assert read_power(power("Odd", action=written)).action == action


def test_the_default_is_never_a_power_that_deals_no_damage():
    assert sheet_of(dnd4e([KIND_WORD, GLARE])).default_power == Power()
    bow = power("Ranged Basic Attack", weapon(8, "1d10+4", "AC"))
    sheet = sheet_of(dnd4e([KIND_WORD, BASIC, bow]))
    assert (sheet.default_power.name, sheet.default_power.reach) == ("Ranged Basic Attack", "ranged")


def test_second_wind_still_heals():
    read = read_power(power("Second Wind", usage="Encounter", action="Minor Action"))
    assert (read.deed, read.action, read.effect) == ("heal", "minor", SECOND_WIND.effect)


@pytest.mark.parametrize(
    ("in_hand", "reach"),
    [
        (weapon(5, "1d10", "AC", name="Yew Longbow +1"), "ranged"),
        (weapon(5, "1d10", "Will"), "ranged"),
        (weapon(5, "1d10", "AC", name="Bowsprit Axe"), "melee"),
        (weapon(5, "1d10", "Will").replace("Intelligence", "Strength"), "melee"),
        (
            weapon(5, "1d10", "Will").replace("<Def", "<HitComponents> +2 proficiency bonus. </HitComponents><Def"),
            "melee",
        ),
    ],
)
def test_a_reach_that_is_not_given_follows_what_is_in_hand(in_hand, reach):
    assert read_power(power("Odd", in_hand)).reach == reach


def test_a_bow_makes_ranged_what_could_be_either():
    either = {"Attack_Type": "Melee or Ranged weapon"}
    assert read_power(power("Odd", weapon(5, "1d10", "AC", name="Shortbow"), **either)).reach == "ranged"
    assert read_power(power("Odd", weapon(5, "1d10", "AC", name="Axe"), **either)).reach == "melee"


@pytest.mark.parametrize(
    "section",
    [
        '<D20CampaignSetting name=""><Restricted><ID_X_(WEAPON) /><ID_Y\'S_+1 /></Restricted></D20CampaignSetting>',
        '<textstring name="Motto"> Salt & iron &#x1; </textstring>',
    ],
)
def test_what_the_builder_writes_outside_the_sheet_need_not_be_xml(section):
    before = dnd4e().replace(b"<CharacterSheet>", section.encode() + b"<CharacterSheet>")
    assert read_character(dnd4e(after=section)) == read_character(before) == read_character(dnd4e())


def test_damage_within_the_sheet_is_found_on_its_line():
    with pytest.raises(RuleError, match="at line 4"):
        read_character(dnd4e().replace(b"<Details>", b"<Details><ID_(A) />"))


def test_names_are_made_fit():
    read = read_character(dnd4e([power("Up, Up"), power("up  up"), power("")], name="Maren, the " + "Tall" * 30))
    assert (read.name[:14], len(read.name)) == ("Maren the Tall", 64)
    assert [one.name for one in read.powers] == ["Up Up"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_that_an_editor_saved(encoding):
    text = '\r\n<?xml version="1.0"?>\r\n' + dnd4e(name="Zoë").decode("utf-8-sig").replace("\n", "\r\n")
    assert read_character(text.encode(encoding)) == read_character(dnd4e(name="Zoë"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a Character Builder file"),
        (b"Name,HP\nImp,3", "not a Character Builder file"),
        (dnd4e()[:900], "cut short at line"),
        (b"<D20Character/>", "no character sheet"),
        (b"<D20Character><CharacterSheet/></D20Character>", "level and hit points"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><D20Character>&b;</D20Character>', "DOCTYPE"),
        (b"<D20Character>" + b"<a>" * MAX_TAGS, "100,000 XML tags"),
        (dnd4e([power(f"Trick {n}") for n in range(51)]), "50 powers"),
        (dnd4e(stats={("Hit Points",): "many"}), "hit points is “many”"),
        (dnd4e(level=41), "level must be from 1 to 40"),
        (dnd4e([power("Odd", Effect="word " * 900)]), "Odd: A note holds at most 4,000"),
        (dnd4e([power(f"Odd {n}", Effect="word " * 700) for n in range(20)]), "50,000 characters in all"),
        (dnd4e([power("Odd", weapon(1, "9999d6", "AC"))]), "Odd: "),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, cause):
    with pytest.raises(RuleError, match=cause):
        sheet_of(data)
