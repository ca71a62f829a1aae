"""The commands that belong to one system."""
