"""A table's own words for conditions that the bot knows."""

from dataclasses import dataclass, replace

from rules.core import names
from rules.core.action import Action, Record, Right
from rules.core.conditions import Condition, Words
from rules.core.events import Audience, Note
from rules.core.game import Effect
from rules.core.limits import MAX_MEANINGS, MAX_WORDS
from rules.core.play import Play
from rules.dnd4e.conditions import MARKED, STATES, read_conditions, unread_in, word_for, written
from rules.errors import RuleError
from rules.powers.act import NOBODY
from rules.powers.durations import split_duration
from rules.powers.effects import effect_notes, in_words, tell_what_waits
from rules.powers.slips import ask_about_slips, types_of

_LONGEST_MEANING = 200
_EXAMPLES = ("ongoing d4", "regen 5", "-1 attack", "disadvantage", "+1 strike", "armor 2", "half damage", "stunned")


def _examples(play: Play) -> str:
    return names.listed((one for one in _EXAMPLES if play.system.offers_effect(play.game, one)), "or")


@dataclass(frozen=True, kw_only=True)
class DefineWord(Action):
    """Give a word a meaning, or with `none` take it away. With no `means`, say what it means."""

    tag = "rules.word"
    command = "/rules word"

    name: str
    means: str | None = None

    def run(self, play: Play) -> None:
        word, old = word_for(names.new_name(names.fold(self.name))), play.game.words
        if self.means is None and word in old:
            play.record = Record.READ
            play.tell(Note(f"{word} means {in_words(play.game, old[word])}."), Audience.CALLER)
            return
        if (self.means is None or names.fold(self.means) == "none") and word not in old:
            hint = names.did_you_mean(word, old) or f"The GM can give it one, such as {_examples(play)}."
            raise RuleError(f"This table has no meaning for {names.quoted(word)}. {hint}")
        Right.GM.check(play.caller, "/rules word with a meaning")
        assert self.means is not None
        others = {name: meaning for name, meaning in old.items() if name != word}
        if names.fold(self.means) == "none":
            play.change(words=others)
            play.say(f"{word} no longer means {in_words(play.game, old[word])}", tone="headline")
            play.say(
                f"Wherever it is named, it is now {'as in 4e' if word in STATES else 'a plain label'}.", tone="hint"
            )
        else:
            if len(others) >= MAX_WORDS:
                raise RuleError(f"A table has at most {MAX_WORDS} words of its own. Remove one to make room.")
            meaning = self._read(play, self.means, others)
            play.change(words={**others, word: meaning})
            _announce(play, word, meaning, old.get(word))
        _follow(play, old)

    def _read(self, play: Play, text: str, others: Words) -> tuple[Condition, ...]:
        """Every part has to be a condition, or another of the table's words as it is now."""
        if len(text) > _LONGEST_MEANING:
            raise RuleError(f"A meaning holds at most {_LONGEST_MEANING} characters.")
        if duration := split_duration(text)[1]:
            raise RuleError(f"A word says what an effect does, and not how long it lasts. Leave out “{duration}”.")
        meaning = read_conditions(text, others)
        if (unread := unread_in(text, others)) or not meaning:
            raise RuleError(
                f"The bot knows no condition {names.quoted((*unread, text)[0])}. Try such as {_examples(play)}."
            )
        if len(meaning) > MAX_MEANINGS:
            raise RuleError(f"A word means at most {MAX_MEANINGS} conditions.")
        ask_about_slips(play, types_of(read_conditions(text)), text, lambda mended: replace(self, means=mended))
        return meaning


def _announce(play: Play, word: str, meaning: tuple[Condition, ...], old: tuple[Condition, ...] | None) -> None:
    meant = in_words(play.game, meaning)
    play.say(f"{word} now means {meant}", tone="headline")
    notes = [f"It meant {in_words(play.game, old)}."] if old and old != meaning else []
    if word in STATES and Condition(word) not in meaning:
        notes.append(f"That is in place of 4e's {word}. To keep that too, add {word} to means.")
    as_if_put = [replace(one, by=-1) if one.kind == MARKED else one for one in meaning]
    notes += effect_notes(play, meant, as_if_put, NOBODY)
    play.say(" ".join((*notes, "Name it in /effect add, or as a power's effect.")), tone="hint")
    tell_what_waits(play, {one.kind: written(one) for one in meaning}, Audience.TABLE)


def _follow(play: Play, old: Words) -> None:
    """Give the new meaning to effects that are on someone already. Powers get it as they are used."""

    def anew(effect: Effect) -> Effect:
        if (meant := read_conditions(effect.name, play.game.words)) == read_conditions(effect.name, old):
            return effect
        by = max((one.by for one in effect.conditions), default=0)
        return replace(effect, conditions=tuple(replace(one, by=by) if one.kind == MARKED else one for one in meant))

    elsewhere = play.game.elsewhere
    for one in (*play.game.combatants.values(), *elsewhere.characters.values()):
        if one.id not in elsewhere.fighting and (effects := tuple(map(anew, one.effects))) != one.effects:
            play.update(one, effects=effects)
    if elsewhere.foes:
        play.say("In other scenes' fights, an effect that is on someone already stays as it was.", tone="hint")
