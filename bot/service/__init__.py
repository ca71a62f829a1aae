"""The pipeline that every request goes through: queue, load, apply, commit, and who is told what.

It also holds the requests whose buttons it adds by itself: Undo, Reveal, Take back and the answers to questions.
"""
