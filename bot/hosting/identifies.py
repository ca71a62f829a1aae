"""Discord resets the token of a bot that opens too many sessions in a day, as one in a crash loop would."""

_SPARE = 20  # for the reconnections of processes that are running well


def pause_before_connecting(total: int, remaining: int, reset_seconds: float, shards: int) -> float:
    """Seconds to wait: none while most of the day's sessions are left, then enough to make the rest last the day.

    The count is Discord's own, so it needs no disk and covers every process that shares the token.
    """
    if remaining - shards >= total * 0.8:
        return 0
    starts = (remaining - _SPARE) // shards
    return reset_seconds / max(starts, 1)
