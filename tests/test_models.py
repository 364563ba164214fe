"""Reading models: every accepted form gives the same values, and every invalid one is refused with its cause."""

from fractions import Fraction as F
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import coo_array, csc_array, csr_array, csr_matrix

from qvi_audit import InputError, from_arrays, from_gym, hard_model, load_model, solve

RANDOM = np.random.default_rng(0)
P = RANDOM.dirichlet(np.ones(3), (3, 2))  # (S, A, S)
R = RANDOM.random((3, 2))
HEADER = "state,action,next_state,probability,reward\n"
TWO_STATES = HEADER + "0,0,0,0.75,1\n0,0,1,0.25,1\n1,0,0,0.25,0\n1,0,1,0.75,0\n"


def iterated(P, R, gamma=0.9):
    q = np.zeros(R.shape)
    for _ in range(400):
        q = R + gamma * P @ q.max(axis=1)
    return q


def csv_model(tmp_path, text, **options):
    path = tmp_path / "model.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_model(path, **options)


PER_TRANSITION = R[:, :, None] + (np.arange(3) - (P @ np.arange(3))[:, :, None])
FORMS = {
    "SAS": (P, R),
    "ASS": (P.swapaxes(0, 1), R),
    "ASS with R by action": (P.swapaxes(0, 1), R.T),
    "big-endian": (P.astype(">f8"), R.astype(">f8")),
    "lists": (P.tolist(), R.tolist()),
    "rewards by transition": (P, PER_TRANSITION),
    "ASS with rewards by transition": (P.swapaxes(0, 1), PER_TRANSITION.swapaxes(0, 1)),
    "a sparse matrix an action": ([csr_matrix(P[:, a]) for a in (0, 1)], R),
    "sparse rewards": tuple([csr_array(array[:, a]) for a in (0, 1)] for array in (P, PER_TRANSITION)),
    "pymdptoolbox's objects": (np.array([csr_matrix(P[:, a]) for a in (0, 1)], dtype=object), R),
    "sparse P, dense R by transition": ([csr_array(P[:, a]) for a in (0, 1)], PER_TRANSITION.swapaxes(0, 1)),
    "a sparse matrix a state": ([csr_array(P[x]) for x in range(3)], R),
    "sparse and dense matrices": ([csr_array(P[:, 0]), P[:, 1]], R),
    "the pair of each row": (P.reshape(6, 3)[::-1], R.ravel()[::-1], None, [2, 2, 1, 1, 0, 0], [1, 0] * 3),
    "stacked rows": (coo_array(P.reshape(6, 3)), R.ravel(), "SAS"),
    "rows stacked by action": (csr_array(P.swapaxes(0, 1).reshape(6, 3)), R, "ASS"),
    "the state of each row": (P.swapaxes(0, 1).reshape(6, 3), R.T.ravel(), None, [0, 1, 2, 0, 1, 2]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("exact", [False, True])
def test_every_form_of_array_gives_the_same_values(form, exact):
    q = solve(from_arrays(*FORMS[form]), 0.9, exact=exact).q_values
    assert q.astype(float) == pytest.approx(iterated(P, R), abs=1e-10)


def test_rewards_by_state():
    assert solve(from_arrays(P, R[:, 0]), 0.9).q_values == pytest.approx(iterated(P, R[:, [0, 0]]), abs=1e-10)


def test_an_ambiguous_layout_must_be_given():
    cube, rewards = RANDOM.dirichlet(np.ones(2), (2, 2)), R[:2]
    for ambiguous in (cube, cube.reshape(4, 2)):
        with pytest.raises(InputError, match="give the layout"):
            from_arrays(ambiguous, rewards)
    for layout, meant in (("SAS", cube), ("ASS", cube.swapaxes(0, 1))):
        assert solve(from_arrays(cube, rewards, layout), 0.9).q_values == pytest.approx(iterated(meant, rewards))


@pytest.mark.parametrize("row, reward", [(0, 0), (0, np.nan), (P[1, 0], -np.inf)])
def test_an_action_may_be_missing(row, reward):
    transitions, rewards, forbidden = P.copy(), R - 5, R - 5
    transitions[1, 0], rewards[1, 0], forbidden[1, 0] = row, reward, -np.inf
    solution = solve(from_arrays(transitions, rewards), 0.9)
    assert solution.q_values == pytest.approx(iterated(P, forbidden))
    assert solution.policy[1] == 1


@pytest.mark.parametrize("third", [np.float32(1 / 3), 0.333333333333, 0.333333, F(1, 3)])
def test_rounded_thirds_are_thirds(third):
    model = from_arrays(np.full((3, 1, 3), third), [1, 0, 0])
    assert solve(model, "0.999", exact=True).values[1] == 333
    assert solve(model, "0.999").values[1] == pytest.approx(333, abs=1e-9)


@pytest.mark.parametrize("convert", [np.asarray, csr_array])
@pytest.mark.parametrize(
    "row, reward, cause",
    [
        ([1.5, -0.5, 0], 0, "-0.5 is not a probability"),
        ([np.nan, 0.5, 0.5], 0, "nan is not a probability"),
        ([0.9, 0.9, 0], 0, "sum to 1.8"),
        ([np.inf, 0, 0], 0, "sum to inf"),
        ([0, 0, 0], 7, "sum to 0"),
        ([1, 0, 0], np.nan, "a reward must be a number"),
        ([1, 0, 0], np.inf, "a reward must be a number"),
    ],
)
def test_an_invalid_row_is_named(convert, row, reward, cause):
    transitions, rewards = P.copy(), R.copy()
    transitions[2, 1], rewards[2, 1] = row, reward
    with pytest.raises(InputError, match=f"state 2, action 1: .*{cause}"):
        from_arrays(convert(transitions.reshape(6, 3)), rewards, "SAS")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ((P.transpose(0, 2, 1), R), "P has the shape"),
        ((P, R, "ASS"), "P has the shape"),
        ((P, np.zeros(4)), "R has the shape"),
        ((P[0, 0], R), "P must have the shape"),
        ((P.astype(complex), R), "real numbers"),
        (([[[1]], [[1, 0]]], R), "rectangular"),
        (([[[F(1), "0"]], [[0, 1]]], [0, 0]), "array of numbers"),
        ((P, np.full((3, 2), -np.inf)), "state 0 has no action"),
        ((P.reshape(6, 3), R.ravel(), None, [0, 0, 1, 1, 2, 3]), "from 0 to 2"),
        ((P.reshape(6, 3), R.ravel(), None, [0, 0, 1, 1, 2, 2], [0] * 6), "the same state and action"),
        ((P.reshape(6, 3)[1:], R, None, [0, 1, 1, 2, 2]), "R has the shape"),
        ((P, [csr_array(PER_TRANSITION[:, a]) for a in (0, 1)]), "R has the shape"),
        (([csr_array(P[:2, 0]), csr_array(P.reshape(6, 3)[:4])], R), "differ in shape"),
        ((csr_array(([1.0, 1.0], [0, 10**9], [0, 1, 2]), (2, 2)), [0, 0]), "indices|index"),
        ((csc_array(([1.0, 1.0], [0, -5], [0, 1, 2]), (2, 2)), [0, 0]), "indices|index"),
        (([[[1]]], csr_array(([1.0], [10**9], [0, 1]), (1, 1))), "indices|index"),
    ],
)
def test_invalid_arrays_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        from_arrays(*arguments)


def test_a_mask_marks_a_missing_action():
    mask = np.zeros((3, 2), dtype=bool)
    mask[1, 0] = True
    rewards = np.ma.array(R, mask=mask)
    rows = np.ma.array(P, mask=np.repeat(mask, 3))
    by_transition = np.ma.array(PER_TRANSITION, mask=rows.mask)
    for arrays in ((P, rewards), (P, list(rewards)), (P, by_transition), (rows, np.where(mask, 0, R))):
        assert solve(from_arrays(*arrays), 0.9).q_values == pytest.approx(iterated(P, np.where(mask, -np.inf, R)))


@pytest.mark.parametrize(
    "row", [[0.999991], [0.999999], [0.9999999], [0.5, 0.499999], [0.99999, 0.000009], [0.999, 9.999e-4], [1 - 1e-11]]
)
def test_a_missing_rare_transition_is_not_taken_for_rounding(row):
    with pytest.raises(InputError, match="rounding of their digits does not explain"):
        from_arrays(np.tile(row, (len(row), 1)), np.ones(len(row)))


@pytest.mark.parametrize("written", ["{:.6f}", "{:.6g}", "{:.9f}", "{:.15g}", "float32"])
@pytest.mark.parametrize("states", [2, 3, 10])
def test_rounded_rows_are_rescaled_and_that_is_said(written, states):
    rows = np.random.default_rng(1).dirichlet(np.ones(states), (states, 200))
    if written == "float32":
        rows = rows.astype(np.float32).astype(str).astype(float)
    else:
        rows = np.vectorize(lambda p: float(written.format(p)))(rows)
    was_rescaled = abs(rows.sum(axis=2) - 1).max() > 1e-13
    model = from_arrays(rows, np.ones(states))
    assert solve(model, 0.999).values == pytest.approx(1000, abs=1e-8)
    assert any("rescaled" in note for note in model.notes) == was_rescaled


def test_the_users_arrays_are_left_alone():
    matrix = csr_array(([0.5, 0.25, 0.250001, 1.0], [1, 0, 1, 1], [0, 3, 4]))
    solve(from_arrays(matrix, [1, 0]), 0.9)
    assert matrix.data.tolist() == [0.5, 0.25, 0.250001, 1.0] and matrix.indices.tolist() == [1, 0, 1, 1]


def test_npz_files_dense_and_sparse(tmp_path):
    matrix = csr_array(P.reshape(6, 3))
    parts = {f"P_{part}": getattr(matrix, part) for part in ("data", "indices", "indptr", "shape")}
    np.savez(tmp_path / "dense.npz", P=P, R=R)
    np.savez_compressed(tmp_path / "sparse.npz", R=R, layout="SAS", **parts)
    for name in ("dense.npz", "sparse.npz"):
        assert solve(tmp_path / name, 0.9).q_values == pytest.approx(iterated(P, R))
    np.savez(tmp_path / "outside.npz", R=R, layout="SAS", **parts | {"P_indices": matrix.indices + 1})
    with pytest.raises(InputError, match=r"indices|index"):
        load_model(tmp_path / "outside.npz")


def test_quantecons_pairs_in_an_npz(tmp_path):
    arrays = {"P": np.eye(2)[[1, 0, 1, 0]], "R": [0, 1, -2, 0], "s_indices": [1, 0, 1, 0], "a_indices": [0, 5, 5, 0]}
    np.savez(tmp_path / "pairs.npz", beta=0.95, **arrays)
    for layout in (None, "SAS"):
        solution = solve(load_model(tmp_path / "pairs.npz", layout=layout), 0.9)
        assert solution.values == pytest.approx([10, 0])
        assert [solution.model.actions[index] for index in solution.policy] == [5, 0]
        assert solution.model.notes == ("The file's beta is not used.",)


@pytest.mark.parametrize(
    "more, cause",
    [({"mask": R > 0.5}, "mask is not understood"), ({"P_data": [1]}, "P_data is not"), ({"layout": "ASS"}, "own")],
)
def test_nothing_in_an_npz_is_passed_over(tmp_path, more, cause):
    np.savez(tmp_path / "more.npz", P=P, R=R, **more)
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / "more.npz", layout="SAS")
    assert load_model(tmp_path / "more.npz", layout="SAS", ignore=list(more)).pairs == 6


def test_npz_files_are_never_unpickled(tmp_path):
    np.savez(tmp_path / "objects.npz", P=P.astype(object), R=R)
    with pytest.raises(InputError, match="plain numeric arrays"):
        load_model(tmp_path / "objects.npz")


def test_unreadable_files_are_refused(tmp_path):
    np.savez(tmp_path / "other.npz", T=P, R=R)
    (tmp_path / "text.npz").write_text("not an archive")
    causes = {"other.npz": "it holds T, R", "text.npz": "cannot be read", "no.csv": "No such file", "a.xlsx": "must be"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            load_model(tmp_path / name)


SAVED = {
    "clean": TWO_STATES,
    "Excel": "\ufeff" + TWO_STATES.replace("\n", "\r\n"),
    "European": TWO_STATES.replace(",", ";").replace(".", ","),
    "tabs": TWO_STATES.replace(",", "\t"),
    "title and empty rows": "My model,,,,\n\n" + TWO_STATES.replace("\n1", "\n,,,,\n1") + "\n\n",
    "other headings": TWO_STATES.replace(HEADER, "idstatefrom,idaction,idstateto,probability,reward\n"),
    "typed": "State, Action, Next State, Prob, Reward\n1,0,1,75%,0\n1,0,0,1/4,0\n0, 0, 0, 3/4, 1\n0,0,1,2.5e-1,1\n",
    "names and notes": "note,s,a,s',r,p\n,hi,go,hi,1,.75\nx,hi,go,lo,1,.25\n,lo,go,hi,0,.25\n,lo,go,lo,0,.75\n",
    "accents, composed or not": TWO_STATES.replace("0,0,0,", "0,\u00e9,0,").replace("0,0,1,", "0,e\u0301,1,"),
    "pandas": ",s,a,next,p,r,\n0,0,0,0.0,0.75,1,\n1,0,0,1.0,0.25,1,\n2,1,0,0.0,0.25,0,\n3,1,0,1.0,0.75,0,\n",
    "a remark of two lines": TWO_STATES.replace("reward", "reward,note").replace("0.75,1", '0.75,1,"one,\ntwo"'),
    "repeated next state": TWO_STATES.replace("0,0,0,0.75,1", "0,0,0,0.5,0\n0,0,0,0.25,3"),
}


@pytest.mark.parametrize("form", SAVED)
def test_csv_as_it_is_really_saved(tmp_path, form):
    model = csv_model(tmp_path, SAVED[form])
    assert solve(model, "0.99", exact=True).values.tolist() == [F(5150, 101), F(4950, 101)]
    assert solve(model, "0.99").values[0] == pytest.approx(5150 / 101, abs=1e-10)


@pytest.mark.parametrize("half", ["0.5", "1/2", '"0,5"'])
def test_long_csv(tmp_path, half):
    rows = (f"{x},0,{(x + step) % 3000},{half},2\n" for x in range(3000) for step in (1, 2))
    assert solve(csv_model(tmp_path, HEADER + "".join(rows)), 0.9).values == pytest.approx(np.full(3000, 20))


@pytest.mark.parametrize(
    "text, cause",
    [
        (TWO_STATES.replace("1,0,1,0.75", "1,0,1,1.55"), r"state 1, action 0 \(lines 4, 5\): .* sum to 1.8"),
        (TWO_STATES.replace("0.25,0", "01-Apr,0"), "line 4, probability: .*'01-Apr'"),
        (TWO_STATES.replace("0.25,0", "0.25,"), "line 4, reward"),
        (TWO_STATES.replace("0.25,0", "0.25,1e999"), "line 4, reward: .*limit"),
        (TWO_STATES.replace("0.25,0", '0.25,"1,000"'), "line 4, reward: '1,000' is ambiguous"),
        (SAVED["European"].replace("0,25;0", "0,25;1.000"), "line 4, reward: '1.000' is ambiguous"),
        (HEADER.replace(",", ";") + "0;0;0;1;2.000", "line 2, reward: '2.000' is ambiguous"),
        (TWO_STATES.replace("0.25,0", "0,25,0"), "line 4 has 6 cells"),
        (TWO_STATES.replace("1,0,0,", ",0,0,"), "line 4, state: the cell is empty"),
        (TWO_STATES.replace("1,0,0,", "1,0,7,"), r"state 7 \(line 4\) is reached but has no action"),
        (TWO_STATES.replace("reward", "cost"), "no column is headed reward"),
        (TWO_STATES.replace("reward", "reward,r"), "two columns could be the reward"),
        (TWO_STATES.encode("utf-16"), "not UTF-8"),
        (HEADER.strip() + ',note\na,go,a,1,1,"5 inch\na,best,a,1,2,x\n', "line 2 opens a quote"),
        (HEADER.strip() + ',note\na,go,a,1,1,"5\na,best,a,1,2,7"\n', "line 2 opens a quote"),
        (HEADER.strip() + ",game_over\na,go,a,1,1,1\n", "'game_over' is not understood"),
        ("s,a,,next,p,r\na,go,1,a,1,1\n", "column 3 has no heading"),
        ("a,best,a,1,2\n" + HEADER + "a,go,a,1,1\n", "line 1 looks like a transition"),
        (TWO_STATES.replace("1,0,0,", "1,0,0.0,"), "'0.0' has no rows, and may be the state '0'"),
        (HEADER + "low,go,Low,1,1\n", "'Low' has no rows, and may be the state 'low'"),
        (HEADER, "no transitions"),
        ("", "no column is headed state"),
    ],
)
def test_invalid_csv_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        csv_model(tmp_path, text)


def test_csv_endings_and_action_sets(tmp_path):
    model = csv_model(tmp_path, HEADER + "a,wait,a,1,1\na,go,b,1,0\nb,cash,end,1,20\n", absorbing=True)
    solution = solve(model, 0.9)
    assert (model.states, solution.values) == (["a", "b", "end"], pytest.approx([18, 20, 0]))
    assert [model.actions[index] for index in solution.policy[:2]] == ["go", "cash"]
    ending = csv_model(tmp_path, HEADER.strip() + ",done\n0,0,0,0.5,1,False\n0,0,0,0.5,3,TRUE\n")
    assert solve(ending, "1/2", exact=True).values.tolist() == [F(8, 3)]


def test_names_are_kept_as_typed(tmp_path):
    names = ["0,0", "0", "+1", "1", "01", "1.0", "-0"]
    model = csv_model(tmp_path, HEADER + "".join(f'"{name}",+1,"{name}",1,{r}\n' for r, name in enumerate(names)))
    assert (list(map(str, model.states)), model.actions) == (names, ["+1"])
    assert solve(model, 0.5).values == pytest.approx(2 * np.arange(7))
    assert "different states" in model.notes[0]


def test_a_further_column_ends_episodes_or_is_ignored_on_request(tmp_path):
    text = HEADER.strip() + ",is_terminal,visits\na,go,a,1,1,true,7\n"
    assert solve(csv_model(tmp_path, text, ignore="visits"), 0.9).values == pytest.approx([1])
    assert solve(csv_model(tmp_path, text, ignore=["Visits", "is_terminal"]), 0.9).values == pytest.approx([10])


def test_a_gym_table_keeps_every_state_and_action():
    table = {7: {0: [(1.0, 3, 0, False)]}, 3: {2: [(1.0, 3, 1, False)], 5: [(1.0, 3, 2, False)]}}
    solution = solve(from_gym(SimpleNamespace(P=table)), 0.9)
    assert (solution.model.states, solution.model.actions) == ([3, 7], [0, 2, 5])
    assert solution.values == pytest.approx([20, 18])


@pytest.mark.parametrize(
    "outcomes, cause",
    [
        *[([(1.0, state, 0, False)], "is not a state") for state in (10**9, -1, 0.5, None)],
        ([(1.0, 0, 0)], "is not .probability"),
        ([(1.0, 0, "1", False)], "is not .probability"),
        ([(1.0, 0, 0, "False")], "is not .probability"),
        ([], "at least one outcome"),
    ],
)
def test_an_invalid_gym_table_is_refused(outcomes, cause):
    with pytest.raises(InputError, match=f"state 0, action 0: .*{cause}"):
        from_gym({0: {0: outcomes}})


def test_what_a_gym_table_leaves_out_is_refused():
    import gymnasium

    lake = gymnasium.make("FrozenLake-v1")

    class Shaped(type(lake.unwrapped)):
        def step(self, action):
            state, reward, *rest = super().step(action)
            return state, reward - 1, *rest

    doubled = gymnasium.wrappers.TransformReward(lake, lambda reward: 2 * reward)
    for environment, options, cause in [
        (gymnasium.wrappers.TimeLimit(doubled, 5), {}, "wrapper TransformReward"),
        (Shaped(), {}, "Shaped changes"),
        (lake, {"is_slippery": False}, "only to an id"),
        ("FrozenLake-v1", {"is_slippery": "no"}, "true or false"),
        ("FrozenLake-v1", {"max_episode_steps": 5}, "no time limit"),
    ]:
        with pytest.raises(InputError, match=cause):
            from_gym(environment, **options)
    assert from_gym(doubled.unwrapped.P).pairs == 65


def test_gym_known_values():
    lake, cliff = solve("gym:FrozenLake-v1", 0.99), solve("gym:CliffWalking-v1", 0.99)
    assert (len(lake.values), lake.values[0]) == (16, pytest.approx(0.5420259320, abs=1e-10))
    assert cliff.values[36] == pytest.approx(-12.2478977001, abs=1e-10)
    assert solve(from_gym("FrozenLake-v1", is_slippery=False), "1/2", exact=True).values[0] == F(1, 32)
    assert solve("gym:FrozenLake-v1", "1/2", iterations=1, exact=True).values[14] == F(1, 3)


@pytest.mark.parametrize("family", ["FrozenLake", "FrozenLake8x8", "Taxi", "CliffWalking", "CliffWalkingSlippery"])
def test_gym_agrees_with_a_linear_programme(family):
    import gymnasium
    from scipy.optimize import linprog

    environment = gymnasium.make(max(name for name in gymnasium.registry if name.startswith(f"{family}-")))
    table, rows, limits = environment.unwrapped.P, [], []
    for state, actions in table.items():
        for outcomes in actions.values():
            rows.append(-1.0 * (np.arange(len(table)) == state))
            limits.append(-sum(probability * reward for probability, _, reward, _ in outcomes))
            for probability, next_state, _, terminated in outcomes:
                rows[-1][next_state] += 0.99 * probability * (not terminated)
    values = linprog(np.ones(len(table)), csr_array(np.array(rows)), limits, bounds=(None, None)).x
    assert solve(from_gym(environment), 0.99).values == pytest.approx(values, abs=1e-8, rel=0)


@pytest.mark.parametrize(
    "name, cause", [("FrozenLak-v1", "FrozenLake"), ("CartPole-v1", "no table"), ("this:Env-v0", "registered")]
)
def test_other_environments_are_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        load_model(f"gym:{name}")


def test_hard_class_with_shared_or_separate_p():
    gamma = F(9, 10)
    shared = solve(hard_model(gamma, chains=6, actions=3), gamma, exact=True)
    assert shared.model.pairs == 18 and set(shared.q_values[:2].ravel()) == {gamma / (1 - gamma * F(26, 27))}
    assert solve(hard_model(gamma, ["1/2", 1]), gamma).values[:2] == pytest.approx([18 / 11, 9])


@pytest.mark.parametrize(
    "options", [{"p": 2}, {"p": [0, 1], "chains": 3}, {"chains": 3, "actions": 2}, {"chains": "1e9"}, {"gamma": 0.1}]
)
def test_impossible_hard_models_are_refused(options):
    with pytest.raises(InputError):
        hard_model(**{"gamma": 0.9} | options)
