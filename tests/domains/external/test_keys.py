import numpy as np
from gymnasium import spaces
from hypothesis import given, settings
from hypothesis import strategies as st

from agenda_domains.external.keys import key_of

LEAVES = st.sampled_from(
    [
        spaces.Discrete(2),
        spaces.Discrete(2, start=2**60),
        spaces.Box(0, 1, (2,), np.int64),
        spaces.MultiDiscrete([2], start=[2**60]),
        spaces.Box(-1, 1, (1, 1)),
        spaces.MultiBinary(2),
        spaces.Text(2, min_length=0, charset="1:'"),
        spaces.Graph(spaces.Discrete(2), spaces.Discrete(2)),
    ]
)
NESTED = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        inner.map(spaces.Sequence),
        st.lists(inner, min_size=1, max_size=2).map(spaces.Tuple),
        st.lists(inner, min_size=1, max_size=2).map(spaces.OneOf),
        st.dictionaries(st.sampled_from("ab"), inner, min_size=1).map(spaces.Dict),
    ),
    max_leaves=3,
)


def plain(member):
    """The same value in Python's own types, which compare exactly."""
    if isinstance(member, np.ndarray | np.generic):
        return member.tolist()
    if isinstance(member, dict):
        return {name: plain(part) for name, part in member.items()}
    return [plain(part) for part in member] if isinstance(member, tuple) else member


@settings(max_examples=60, derandomize=True, deadline=None)
@given(NESTED)
def test_samples_of_a_nested_space_share_a_key_only_if_they_are_equal(space):
    space.seed(0)
    samples = [space.sample() for _ in range(25)]
    pairs = {(repr(plain(sample)), key_of(sample)) for sample in samples}
    assert len(pairs) == len({text for text, _ in pairs}) == len({key for _, key in pairs})


def test_values_that_differ_only_in_nesting_or_in_a_last_digit_have_different_keys():
    values = [((1,), (), ()), ((), (1,), ()), (1,), 1, "1", ("a", "b"), ("ab", ""), {"a": 1}]
    values += [{"b": 1}, None, (), (2**60,), (2**60 + 1,), np.array([[2**60]]), np.zeros((1, 2))]
    values += [np.array([[2**60 + 1]]), np.zeros((2, 1)), 2**70, 2**70 + 1]
    assert len(set(map(key_of, values))) == len(values)


def test_equal_values_of_different_types_share_a_key():
    alike = (4, 2, 0), [np.int64(4), 2.0, False], np.array([4, 2, -0.0], np.float32)
    assert len(set(map(key_of, alike))) == 1
