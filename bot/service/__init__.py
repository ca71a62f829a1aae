"""The pipeline that every request goes through: who may ask, what is saved, and what each viewer is told.

It also holds the requests whose buttons it adds by itself: Undo, Reveal and the board's. The rest are in bot.features.
"""
