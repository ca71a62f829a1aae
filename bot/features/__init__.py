"""Commands built on the pipeline in bot.service: fix, the log, luck, odds, forecasts, files, GMs and help."""
