"""When to defer or to doubt an interaction, which no test can time on a busy machine."""

import pytest

from bot.discord.lag import Lag


def arrive(lag, created, delay, offset=0):
    """The seconds that it may wait. As in the client, Discord is asked about a doubtful one."""
    left = lag.seconds_left(created, created + delay + offset)
    if not left and delay < 3:
        lag.accepted(created, created + delay + offset)
    return left


@pytest.mark.parametrize("clock_error", [0, 2, -2, 3600, -3600])
def test_a_wrong_clock_costs_one_defer_at_most(clock_error):
    lag = Lag(guess=clock_error)
    assert arrive(lag, 99, 0) == (0 if clock_error else 1.5)
    for created, delay, patience in [(100, 0, 1.5), (101, 0.8, 0.7), (103, 2.5, 0), (104, 40, 0), (150, 0, 1.5)]:
        assert arrive(lag, created, delay) == pytest.approx(patience, abs=0.01)


@pytest.mark.parametrize("jump", [60, -60])
def test_a_host_that_was_paused_defers_once(jump):
    lag = Lag(guess=0)
    assert [arrive(lag, created, 0, offset) for created, offset in [(0, 0), (70, jump), (71, jump)]] == [1.5, 0, 1.5]


def test_neither_a_quiet_week_nor_a_worsening_link_hides_a_late_command():
    lag = Lag(guess=0)
    arrive(lag, 0, 0)
    assert arrive(lag, 604_800, 3.1) == 0
    arrive(lag, 604_810, 0)
    assert not any(arrive(lag, 604_820 + step, 1.1 + step / 10) for step in range(30))


def test_a_clock_that_gains_eight_seconds_a_day_seldom_defers():
    lag = Lag(guess=0)
    assert sum(not arrive(lag, created, 0, offset=created / 10_000) for created in range(0, 86_400, 60)) <= 9
