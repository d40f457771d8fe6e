"""ALP-GMM (Portelas et al. 2019) as a user's own policy, for a pool with ranges.

agenda-sim run blockdude-general --policy alp_gmm.py:alp_gmm
"""

from collections import deque
from contextlib import suppress

import numpy as np
from sklearn.mixture import GaussianMixture

import agenda_sim as sim


@sim.needs({"agenda.bout_steps": 1000}, reads=["agenda.bout_steps"])
def alp_gmm(agenda: sim.Agenda) -> None:
    space, rng, gmm, count = agenda.space, agenda.rng, None, 0
    seen = deque(maxlen=250)  # each row is a point, its learning progress and its return
    while True:
        mix = {}
        for _ in range(10):
            point = rng.random(len(space.axes))
            if gmm and rng.random() > 0.2:  # a Gaussian, in proportion to its mean progress
                k = rng.choice(len(gmm.means_), p=(alp := abs(gmm.means_[:, -1]) + 1e-9) / sum(alp))
                point = rng.multivariate_normal(gmm.means_[k], gmm.covariances_[k])[:-1]
            with suppress(sim.ImpossibleTask):
                task = agenda.add_task(**space.features_at(point))
                mix[task] = mix.get(task, 0) + 1
        bout = agenda.train(mix=mix or {agenda.target: 1}, steps=agenda.settings.bout_steps)
        for name, figures in bout.by_task.items():
            if (earned := figures.mean_return) is not None:
                point = space.point_of(agenda.task(name))
                old = np.array(seen or [[*point, 0, earned]])[::-1]
                nearest = old[np.linalg.norm(old[:, :-2] - point, axis=1).argmin()]
                seen.append([*point, abs(earned - nearest[-1]), earned])
                if (count := count + 1) % 250 == 0:
                    rows = np.array(seen)[:, :-1]
                    fits = [GaussianMixture(k, reg_covar=1e-3, random_state=0) for k in (2, 4, 8)]
                    gmm = min((fit.fit(rows) for fit in fits), key=lambda fit: fit.aic(rows))
