"""Q-learning in JAX: `lax.scan` over steps and `vmap` over seeds, with random numbers drawn first.

That is JAX's fastest form on a CPU, and 32 seeds its fastest count.
"""

import statistics
import time

import jax
import jax.numpy as jnp

STEPS, SEEDS = 50_000, 32
MOVES, PITS = jnp.array([[-1, 0], [1, 0], [0, -1], [0, 1]]), jnp.array([23, 46, 61, 77])
REWARD = jnp.full(100, -1.0).at[PITS].set(-2500.0).at[99].set(200.0)
TERMINAL = jnp.zeros(100, bool).at[PITS].set(True).at[99].set(True)


def learn(carry, draw):
    (q, pos, t, episodes), (u, random_action) = carry, draw
    s = 10 * pos[0] + pos[1]
    a = jnp.where(u < 0.1, random_action, jnp.argmax(q[s]))
    pos = jnp.clip(pos + MOVES[a], 0, 9)
    s2 = 10 * pos[0] + pos[1]
    target = REWARD[s2] + jnp.where(TERMINAL[s2], 0.0, 0.99 * q[s2].max())
    q = q.at[s, a].add(0.1 * (target - q[s, a]))
    done = TERMINAL[s2] | (t + 1 == 200)
    return (q, jnp.where(done, 0, pos), jnp.where(done, 0, t + 1), episodes + done), None


def run(key):
    first, second = jax.random.split(key)
    draws = jax.random.uniform(first, (STEPS,)), jax.random.randint(second, (STEPS,), 0, 4)
    start = (jnp.zeros((100, 4)), jnp.zeros(2, jnp.int32), jnp.int32(0), jnp.int32(0))
    return jax.lax.scan(learn, start, draws)[0][3]


if __name__ == "__main__":
    keys = jax.random.split(jax.random.key(0), SEEDS)
    compiled, rates = jax.jit(jax.vmap(run)).lower(keys).compile(), []
    for _ in range(4):  # the first is warm-up
        started = time.perf_counter()
        episodes = compiled(keys).block_until_ready()
        rates.append(SEEDS * STEPS / (time.perf_counter() - started))
    print(f"steps_per_episode {STEPS / episodes.mean():.1f}")
    print("steps_per_second", round(statistics.median(rates[1:])))
