"""The games that were played last, kept ready in memory."""

from collections import OrderedDict

from bot.store.records import Stored

MOST_GAMES = 200
MOST_BYTES = 6_000_000  # of their documents; a game takes several times its document in memory


class Cache:
    """Drops the oldest games when there are too many or they are too large. The newest always stays."""

    def __init__(self) -> None:
        self._games: OrderedDict[int, Stored] = OrderedDict()
        self._bytes = 0

    def get(self, game: int) -> Stored | None:
        return self._games.get(game)

    def add(self, stored: Stored) -> Stored:
        self.drop(stored.id)
        while self._games and (len(self._games) >= MOST_GAMES or self._bytes + len(stored.document) > MOST_BYTES):
            self.drop(next(iter(self._games)))
        self._games[stored.id] = stored
        self._bytes += len(stored.document)
        return stored

    def drop(self, game: int) -> None:
        if stored := self._games.pop(game, None):
            self._bytes -= len(stored.document)
