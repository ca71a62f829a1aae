"""Skill Combat: declarations, the order, what each action came to, and the board."""

from bot.render.systems.skill.board import SkillPresenter

PRESENTER = SkillPresenter()
