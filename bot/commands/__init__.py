"""What every cog is built from: declaring a command, shared options, autocomplete, forms, menus and uploads."""
