"""The requests that need more than the rules: undo, fix, the log, luck, odds, files and help."""
