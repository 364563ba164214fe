"""The paper's hard class, as a model to solve or simulate."""

from collections.abc import Iterable, Sequence

from numeric.exact.hard_class import hard_pairs, paper_p
from numeric.floating.discount import read_gamma
from numeric.floating.model import Model
from numeric.inputs import InputError, Number, read_integer, read_number
from numeric.readers.transitions import Transitions, from_transitions

MAX_CHAINS = 10**5


def hard_model(
    gamma: Number, p: Number | Sequence[Number] | None = None, chains: Number | None = None, actions: Number = 1
) -> Model:
    """`chains` chains, `actions` of which leave each start state.

    One `p` is shared by all chains, as in the paper; a list gives each its own. The default is the paper's for `gamma`.
    """
    actions = read_integer(actions, "actions", 1)
    if p is None:
        if 4 * read_gamma(gamma) < 1:
            raise InputError("the paper's p = (4γ−1)/(3γ) needs gamma ≥ 1/4")
        p = paper_p(read_gamma(gamma))
    listed = p if isinstance(p, Iterable) and not isinstance(p, str) else [p]
    stay = [read_number(value, "p") for value in listed]
    chains = max(len(stay), actions) if chains is None else read_integer(chains, "chains", 1)
    if chains > MAX_CHAINS:
        raise InputError(f"the hard class may have at most {MAX_CHAINS:,} chains")
    if len(stay) not in (1, chains):
        raise InputError(f"give one p for all chains or one for each of the {chains}, not {len(stay)}")
    if len(stay) == 1:
        stay *= chains
    rows = [
        (state, pair % actions if pair < chains else 0, next_state, probability, reward)
        for pair, (state, reward, successors) in enumerate(hard_pairs(stay, actions))
        for next_state, probability in successors.items()
    ]
    kinds = (("start", chains // actions), ("paying", chains), ("absorbing", chains))
    states = [f"{kind}-{index}" for kind, size in kinds for index in range(size)]
    return from_transitions(Transitions(*zip(*rows, strict=True)), states, range(actions))
