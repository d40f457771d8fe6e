import numpy as np
from scipy import stats

from agenda_sim.jit.compiling import call
from agenda_sim.tasks.streams import below, derive_seed, new_stream


def fill(out, stream):
    for i in range(len(out)):
        out[i] = below(stream, 6)


def test_a_stream_is_uniform_over_pairs_of_draws():
    call(fill, draws := np.zeros(60_000, np.int64), new_stream(1, "game"))
    assert stats.chisquare(np.bincount(6 * draws[::2] + draws[1::2], minlength=36)).pvalue > 0.001


def test_each_seed_and_purpose_has_its_own_stream():
    seeds = {derive_seed(s, p) for s in range(100) for p in ("game", "learner", "policy")}
    assert len(seeds) == 300
