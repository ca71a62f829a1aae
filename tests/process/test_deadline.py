"""When to defer, which no test can time on a busy machine."""

import pytest

from bot.discord.delivery import Deadline


@pytest.mark.parametrize("clock_error", [0, -3600, 3600])
def test_half_of_the_three_seconds_is_waited_whatever_the_clock_says(clock_error):
    deadline = Deadline()
    for created, delay, patience in [(100, 0, 1.5), (101, 1, 0.5), (103, 2.5, 0), (106, 0, 1.5)]:
        assert deadline.seconds_left(created, created + delay + clock_error) == pytest.approx(patience, abs=0.01)
