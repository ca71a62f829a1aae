"""/help. Each topic is a text file in this folder."""
