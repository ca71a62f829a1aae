"""Skill Combat: declarations, the order, what each action came to, and the board."""

from bot.render.systems.skill import actions, rounds
from bot.render.systems.skill.board import SkillPresenter

__all__ = ["PRESENTER", "actions", "rounds"]  # importing the two registers their events

PRESENTER = SkillPresenter()
