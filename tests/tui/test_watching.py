import pytest

import agenda_sim as sim


def test_a_ready_made_learner_is_refused_as_scratch_would_go_on_training_it(corridors):
    trained = sim.run(corridors).learner
    with pytest.raises(sim.AgendaSimError, match="need a learner of their own"):
        sim.watch(corridors, learner=trained)


async def test_watching_from_a_notebook_is_a_plain_message(corridors):
    with pytest.raises(sim.AgendaSimError, match="inside a notebook"):
        sim.watch(corridors)
