"""What every reply is made of. Cogs write plain text; `markdown` escapes all of it, once."""
