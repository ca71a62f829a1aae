"""Scenes: several fights in one game, each in a thread, a post or a channel."""
