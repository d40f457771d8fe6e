"""Tasks that have descriptors but no game."""

from hypothesis import strategies as st

from agenda_sim.tasks.task import Task


def task(name, *features):
    descriptor = {f"f{i}": feature for i, feature in enumerate(features)}
    return Task(name, descriptor, tuple(1 + f for f in features), tuple(f != 0 for f in features))


@st.composite
def pools(draw):
    """A pool and, last, its target. It may be empty, or hold duplicates and larger sources."""
    descriptors = st.tuples(*[st.integers(0, 4)] * draw(st.integers(1, 3)))
    drawn = draw(st.lists(descriptors, max_size=14))
    names = draw(st.permutations(range(len(drawn))))
    pool = [task(f"t{name}", *features) for name, features in zip(names, drawn, strict=True)]
    return [*pool, task("target", *draw(descriptors))]
