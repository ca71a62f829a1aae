"""A stretch of network between the store and the test server."""

import asyncio
from contextlib import closing, suppress

from sqlalchemy import make_url

SSL_REQUEST = bytes.fromhex("00000008 04d2162f")


class Wire:
    """Stands between the store and the test server, and can offer TLS, or break as a COMMIT passes."""

    def __init__(self, url):
        self.server = make_url(url)
        self.loses = None  # the next "commit", or the "answer" to it
        self.stays_down = self.down = False
        self.tls = None  # an SSLContext
        self._ends = []

    def cut(self):
        for end in self._ends:
            end.close()

    async def serve(self, client, to_client):
        if self.down:
            return to_client.close()
        if self.tls:
            assert await client.readexactly(8) == SSL_REQUEST
            to_client.write(b"S")
            await to_client.start_tls(self.tls)
        if folder := self.server.query.get("host"):
            port = self.server.query.get("port") or self.server.port or 5432
            server, to_server = await asyncio.open_unix_connection(f"{folder}/.s.PGSQL.{port}")
        else:
            server, to_server = await asyncio.open_connection(self.server.host, self.server.port or 5432)
        self._ends += [to_client, to_server]

        async def carry(source, destination):
            with closing(destination), suppress(ConnectionError):
                while data := await source.read(65536):
                    if b"COMMIT" in data and self.loses == ("commit" if source is client else "answer"):
                        self.loses, self.down = None, self.stays_down
                        self.cut()
                        break
                    destination.write(data)

        return await asyncio.gather(carry(client, to_server), carry(server, to_client))
