import asyncio

import pytest

from bot.models.errors import TooLargeError
from bot.models.memory.budget import Budget, Lease, Model


@pytest.fixture
def budget():
    def drop(model):
        model.dropped = True
        made.remove(model)

    made = Budget(100, drop)
    return made


async def built(budget, guild_id, nbytes, lease=None):
    """A model that is idle, unless it is given a lease."""
    own, model = lease or Lease(), Model(None, guild_id)
    own.hold(model)
    await budget.reserve(model, nbytes, own)
    if lease is None:
        budget.release(own)
    return model


async def test_the_least_recently_used_goes_first(budget):
    first, second, third = [await built(budget, guild, 30) for guild in (1, 2, 3)]
    lease = Lease()
    lease.hold(first)
    budget.release(lease)
    await built(budget, 4, 30)
    assert [model.dropped for model in (first, second, third)] == [False, True, False]
    assert budget.nbytes == 90


async def test_a_server_that_keeps_building_evicts_its_own(budget):
    neighbour = await built(budget, 1, 40)
    for _ in range(10):
        await built(budget, 2, 25)
    assert not neighbour.dropped


async def test_a_server_waits_for_its_own_models_before_it_evicts_others(budget):
    neighbour, lease = await built(budget, 1, 40), Lease()
    busy = await built(budget, 2, 50, lease)
    waiting = asyncio.create_task(built(budget, 2, 50))
    await asyncio.sleep(0.01)
    assert not waiting.done()
    budget.release(lease)
    await waiting
    assert (neighbour.dropped, busy.dropped, budget.nbytes) == (False, True, 90)


async def test_a_dropped_model_counts_until_the_work_on_it_ends(budget):
    lease = Lease()
    model = await built(budget, 1, 80, lease)
    model.dropped = True
    budget.remove(model)
    assert budget.nbytes == 80
    budget.release(lease)
    assert budget.nbytes == 0


async def test_sources_that_fit_only_one_at_a_time_are_refused_together(budget):
    lease = Lease()
    await built(budget, 1, 60, lease)
    with pytest.raises(TooLargeError):
        await built(budget, 1, 60, lease)
