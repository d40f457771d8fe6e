"""Results and comparisons in a notebook: data frames, figures, tables and TensorBoard."""

import json
import struct
import sys
from pathlib import Path

import matplotlib as mpl
import pytest
from matplotlib.figure import Figure

import agenda_sim as sim
from agenda_sim import progress

SCENARIO = {
    "domain": "gridworld",
    "targets": [{"name": "east", "map": "S..T"}, {"name": "west", "map": "T..S"}],
    "tasks": [{"name": "<b>near", "map": "ST"}],
    "tests": [{"name": "longer", "map": "S...T"}],
    "agenda": {"budget_steps": 600},
}


def in_turn(agenda):
    agenda.train(mix={agenda.task("<b>near"): 1, agenda.task("east"): 1}, steps=200)
    for target in agenda.targets:
        agenda.move(target)
        agenda.train(steps=200)


@pytest.fixture(scope="module")
def result():
    return sim.run(SCENARIO, in_turn, 1000)


@pytest.fixture(scope="module")
def comparison():
    return sim.compare(SCENARIO, in_turn, 3, jobs=1)


def test_the_bouts_add_up_to_the_run(result):
    bouts = result.to_dataframe("bouts")
    assert list(bouts["step"]) == [200, 200, 400, 600]
    assert list(bouts["task"][2:]) == ["east", "west"]
    assert bouts.groupby("task")["steps"].sum().to_dict() == {
        name: task.steps for name, task in result.tasks.items()
    }
    assert set(bouts[bouts["task"] == "east"]["width"]) == {4}


def test_the_evaluations_are_those_of_targets_and_tests_from_the_first_step_to_the_last(result):
    steps = result.to_dataframe("evaluations").groupby(["kind", "task"])["step"]
    assert steps.agg(["min", "max"]).T.to_dict("list") == {
        key: [0, 600] for key in [("target", "east"), ("target", "west"), ("test", "longer")]
    }


def test_a_comparison_has_a_row_for_each_run_with_that_runs_figures(comparison, result):
    runs = comparison.to_dataframe().set_index(["arm", "seed"])
    row = runs.loc["in_turn", 1000]
    assert (len(runs), row["digest"]) == (6, result.digest)
    assert row["test_success"] == result.tested["longer"][-1].success_rate
    assert row["targets.west.mean_return"] == result.target_checks["west"][-1].mean_return
    assert list(comparison.to_dataframe("arms")["arm"]) == ["scratch", "in_turn"]
    assert set(comparison.to_dataframe("evaluations")["task"]) == {"east", "west", "longer"}


def test_both_summaries_name_each_target_and_test_and_keep_names_as_text(comparison, result):
    for shown in result._repr_html_(), comparison._repr_html_():
        assert all(word in shown for word in ("Forgetting", "Forward transfer", "west", "eld-out"))
    assert "&lt;b&gt;near" in result._repr_html_()


def test_the_users_settings_and_style_win_over_ours(comparison):
    with mpl.rc_context({"axes.prop_cycle": mpl.cycler(color=["red", "blue"])}):
        figure = comparison.plot(style={"figure.figsize": (4, 3)})
    assert isinstance(figure, Figure)
    assert figure.get_figwidth() == 4
    assert {line.get_color() for line in figure.axes[0].lines} == {"red", "blue"}
    assert mpl.rcParams["font.size"] == mpl.rcParamsDefault["font.size"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda result: result.plot("curve"), "did you mean 'curves'"),
        (lambda result: result.plot("reached"), "nothing to show"),
        (lambda result: result.plot(style="no such"), "cannot use the style"),
        (lambda result: result.to_dataframe("bout"), "did you mean 'bouts'"),
    ],
)
def test_a_mistake_is_named(result, call, message):
    with pytest.raises(sim.AgendaSimError, match=message):
        call(result)


def test_a_missing_extra_names_its_install_command(result, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pandas", None)
    monkeypatch.setitem(sys.modules, "tensorboardX", None)
    with pytest.raises(sim.AgendaSimError, match=r'pip install ".\[notebook\]"'):
        result.to_dataframe()
    with pytest.raises(sim.AgendaSimError, match=r'pip install ".\[tensorboard\]"'):
        sim.run(SCENARIO, tensorboard=tmp_path)


def scalars(folder):
    """Read an event file by its format: a length and a checksum, the data, another checksum."""
    from tensorboardX.proto.event_pb2 import Event

    [path], found = folder.iterdir(), {}
    data = path.read_bytes()
    while data:
        [length] = struct.unpack("<Q", data[:8])
        event, data = Event.FromString(data[12 : 12 + length]), data[16 + length :]
        for value in event.summary.value:
            found.setdefault(value.tag, []).append((event.step, value.simple_value))
    return found


def test_tensorboard_gets_the_runs_curves_and_changes_nothing(result, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)  # tensorboardX would import it, which is slow
    assert sim.run(SCENARIO, in_turn, 1000, tensorboard=tmp_path).digest == result.digest
    found = scalars(tmp_path)
    west = result.target_checks["west"]
    assert found["targets/west/mean_return"] == [(each.step, each.mean_return) for each in west]
    assert len(found["tests/longer/success_rate"]) == len(result.tested["longer"])
    assert found["features/width"][1:] == [(400, 4), (600, 4)]


def test_a_notebook_shows_progress_and_clears_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    monkeypatch.setattr("rich.console._is_jupyter", lambda: True)
    monkeypatch.setattr(progress, "_NOTEBOOK_DELAY_SECONDS", 0)
    sim.run(SCENARIO, in_turn)
    shown = capsys.readouterr().out
    assert "of 600 steps" in shown
    assert shown.endswith(" \r")


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    path = Path(__file__).parents[2] / "examples" / "notebook.ipynb"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    names = {"__name__": "__main__"}
    for cell in json.loads(path.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]).replace("seeds=10", "seeds=2"), names)
    assert list(names["comparison"].arms) == ["scratch", "auto", "smallest_first"]
    assert names["figure"]._repr_png_().startswith(b"\x89PNG")
    assert b"/Type3" not in Path("reached.pdf").read_bytes()
