import pytest

from bot.store.engine import IN_MEMORY
from bot.store.store import Store
from rules.systems import SYSTEMS
from tests.properties.walk import WALKS


@pytest.fixture
async def store():
    store = Store(IN_MEMORY)
    await store.open()
    yield store
    await store.close()


@pytest.fixture(params=SYSTEMS)
def system(request):
    return request.param


@pytest.fixture(params=range(WALKS))
def seed(request):
    return request.param
