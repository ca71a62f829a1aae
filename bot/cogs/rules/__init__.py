"""A table's own rules: showing them, its words, and what a change would do."""
