"""Settings that a file or JSON would not hold as they are."""

import math

import numpy as np
import pytest
from small_runs import GRIDS, grids

import agenda_sim as sim

OPTIONS = {"limit": math.inf, "shape": (1, 2), "weights": {1: 0.5}, "rule": abs}


def reads_options(agenda):
    assert agenda.options == OPTIONS
    agenda.train(steps=10)


def test_options_reach_a_policy_as_they_were_given():
    scenario = grids(options=OPTIONS)
    sim.run(scenario, reads_options, overrides={"agenda.options.weights": {1: 0.5}})
    assert scenario.for_policy("auto").file.agenda.options == OPTIONS


def test_options_reach_every_arm_of_a_comparison_as_they_were_given():
    own = sim.Arm(reads_options, overrides={"agenda.options": OPTIONS})
    assert sim.compare(grids(), own, seeds=1, jobs=1).failures == []
    assert sim.compare(grids(options=OPTIONS), reads_options, seeds=1, jobs=1).failures == []


@pytest.mark.parametrize("name", ["limit", "weights", "rule"])
def test_what_a_recording_would_change_is_refused_before_anything_is_written(name, tmp_path):
    with pytest.raises(sim.AgendaSimError, match=f"agenda.options.{name}: .* cannot be recorded"):
        sim.run(grids(options={name: OPTIONS[name]}), out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_numpys_numbers_are_features_like_any_other(tmp_path):
    numpy = {"target.width": np.int64(5), "pool.width": np.arange(3, 6)}
    assert sim.run(GRIDS, overrides=numpy, out=tmp_path).digest == sim.run(GRIDS).digest
    assert sim.run(GRIDS, "auto", overrides=numpy).digest == sim.run(GRIDS, "auto").digest
