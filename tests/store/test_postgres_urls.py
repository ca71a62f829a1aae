"""PostgreSQL's URLs as hosts hand them out."""

import asyncio
import socket
import ssl
import subprocess

import pytest
from sqlalchemy import make_url

from bot.store.errors import StoreError
from bot.store.postgres_options import read_options
from bot.store.store import Store
from tests.store.saving import GAME, history, sql, take

WANTING_TLS = ["ssl=true", "ssl=require", "channel_binding=require", "sslmode=prefer&channel_binding=require"]


def adding(options, url):
    url = make_url(url).difference_update_query(["sslmode"]).update_query_string(options)
    return url.render_as_string(hide_password=False)


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=db -keyout key -out cert"
    subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert", folder / "key")
    return context


@pytest.mark.parametrize("options", [*WANTING_TLS, "sslmode=require&channel_binding=require&connect_timeout=10"])
async def test_an_option_that_wants_tls_plays_over_it(wire, tls, opened, options, caplog):
    wire.tls = tls
    assert (await take(await opened(adding(options, wire.url)))).after.revision == 1
    assert ("cannot do channel_binding, so TLS is required" in caplog.text) == ("channel_binding" in options)


@pytest.mark.parametrize("options", WANTING_TLS)
async def test_an_option_that_wants_tls_refuses_a_server_without_it(wire, opened, options):
    with pytest.raises(StoreError, match="rejected SSL"):
        await opened(adding(options, wire.url))


@pytest.mark.parametrize("options", ["connect_timeout=0", "pgbouncer=true", "ssl=False", "channel_binding=prefer"])
async def test_the_other_options_play(wire, opened, options):
    assert (await take(await opened(adding(options, wire.url)))).after.revision == 1


async def test_a_setting_still_reaches_the_server(postgres_url):
    assert await sql(adding("application_name=dice", postgres_url), "SHOW application_name") == [("dice",)]


@pytest.mark.parametrize("options", ["ssl=true", "channel_binding=require"])
def test_a_stronger_mode_is_kept(options, monkeypatch):
    strict = ({"sslmode": "verify-full"}, 30)
    assert read_options(make_url(f"postgresql://db?sslmode=verify-full&{options}"), 30) == strict
    monkeypatch.setenv("PGSSLMODE", "verify-full")
    assert read_options(make_url(f"postgresql://db?{options}"), 30) == strict


async def test_connect_timeout_ends_the_wait_for_a_silent_server(opened):
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(StoreError, match="did not answer in time"):
        await asyncio.wait_for(opened(f"postgres://ana@127.0.0.1:{silent.getsockname()[1]}/x?connect_timeout=1"), 20)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("connect_timeout=soon", "connect_timeout must be a whole number"),
        ("ssl=maybe", "ssl must be one of true"),
        ("pgbouncer=maybe", "pgbouncer must be one of true"),
        ("channel_binding=true", "channel_binding must be one of disable"),
        ("sslmode=disable&channel_binding=require", "both on and off"),
        ("sslmode=require&ssl=false", "both on and off"),
    ],
)
def test_a_bad_value_is_named(options, cause):
    with pytest.raises(StoreError, match=cause):
        Store(f"postgresql://db/x?{options}")


async def test_an_unknown_option_is_named_in_one_sentence(postgres_url, pooled_url, opened):
    for url in (postgres_url, pooled_url):
        with pytest.raises(StoreError, match=r"^The database cannot be opened \(.*colour.*\); check DATABASE_URL\.$"):
            await opened(adding("colour=red", url))


@pytest.mark.parametrize("options", ["", "pgbouncer=true"])
async def test_shards_start_again_and_again_behind_pgbouncer(pooled_url, opened, options):
    async def play(game):
        store = await opened(adding(options, pooled_url))
        await take(store, game)
        return len(await history(store, game))

    for start in (1, 2, 3):
        assert await asyncio.gather(*map(play, (1, 2, 3))) == [start] * 3


async def test_a_game_is_erased_behind_pgbouncer(pooled_url, opened):
    store = await opened(pooled_url)
    await store.delete((await take(store)).after)
    await store.database.reclaim()
    assert await history(store, GAME) == []
