"""`make preview`: the real bot in a browser, with simcord in Discord's place. It is no part of what a host installs."""
