import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.settings import Settings
from tests.store.conftest import opened, postgres_url, sqlite_url, url  # noqa: F401 (fixtures)


@pytest.fixture(autouse=True)
def bare_host(tmp_path, monkeypatch):
    """An empty folder, and none of the developer's own settings."""
    monkeypatch.chdir(tmp_path)
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def strikechain():
    def invoke(*arguments, typed=None, **settings):
        assert arguments[0] != "run", "only BotProcess may start a client"
        return CliRunner().invoke(app, arguments, input=typed, env=settings, catch_exceptions=False)

    return invoke
