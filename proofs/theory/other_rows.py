"""Chernoff's bound at one pair, for a function that may depend on the samples of all the other pairs."""

from proofs.theory.vocabulary import *
from proofs.definitions.entropy_balls import extremal, largest_mean, rho
from proofs.definitions.resampling import F, P_other, computed_from

z_0 = variable("left_out", "z_0", kind=PAIR, means="a fixed pair, whose row is left out")
any_row = variable("q", kind=law(STATE), means="a law of the next state")

# The two empirical models as wholes, for the steps that bind them. They are never printed.
_sample = variable("P_hat", kind=MODEL)
_other_sample = variable("P_other", kind=MODEL)


def same_elsewhere() -> Expr:
    """The two models differ at most in the row of z_0."""
    return everywhere(implies(Ne(z, z_0), Eq(P_other, P_hat)))


@shorthand(
    r"#1 \text{ ignores the row of } z_0",
    means="to say that $#1$ stays the same when the samples of the pair $z_0$ change",
    title="Functions of the other rows",
    parameters=lambda: (F,),
)
def ignores_row(value: Expr) -> Expr:
    unchanged = everywhere(Eq(computed_from(value, P_other), value))
    return for_all(P_other, for_all(P_hat, implies(same_elsewhere(), unchanged)))


def for_any_other_rows(proof: Proof, agree: Fact, consequence: Fact) -> Fact:
    """That the consequence holds for any two models, where they were supposed `same_elsewhere`."""
    return proof.discharge(agree, consequence).for_every(P_hat).for_every(P_other)


def in_ball(value: Expr, radius: Expr) -> Expr:
    """The sample's mean of the value is no larger than some law of the ball makes it."""
    return P_hat(value) <= largest_mean(value, radius)


def in_ball_at_z_0(value: Expr, radius: Expr) -> Expr:
    return at(P_hat(value), z_0) <= at(largest_mean(value, radius), z_0)


@lemma("The largest mean is 1-Lipschitz")
def largest_mean_lipschitz(proof: Proof) -> Facts:
    """The law that is best for one function is a candidate for the other."""
    proof.assume(rho >= 0)
    close = proof.assume(within(V - W, -b, b))
    proof.show(within(largest_mean(V, rho) - largest_mean(W, rho), -b, b))

    def candidate(one: Expr, other: Expr) -> Fact:
        return proof.apply(proof.axiom("extremal_is_best", P, function_of(x, other), function_of(x, one), rho))

    row = proof.let("q", "q", extremal(P, V, rho))
    one_way = proof.calc(
        largest_mean(V, rho),
        equals(row(V)),
        at_most(row(W) + b, close.averaged(row)),
        at_most(largest_mean(W, rho) + b, candidate(V, W)),
        why="Then",
    )
    return proof.say("Now exchange $V$ and $W$.", one_way, close.averaged(extremal(P, W, rho)), candidate(W, V))


@lemma("Equal functions have equal largest means", routine=True)
def _same_largest_mean(proof: Proof) -> Facts:
    """They differ by at most $0$, and so do their largest means."""
    proof.assume(rho >= 0)
    same = proof.assume(Eq(V, W))
    proof.show(Eq(largest_mean(V, rho), largest_mean(W, rho)))
    return proof.use(largest_mean_lipschitz, same, at={b: 0})


@lemma("The sample's mean stays in the ball", source="the Cramér-Chernoff bound")
def ball_chernoff(proof: Proof) -> Facts:
    r"""The chance that a mean of $n$ draws reaches a level is at most $\exp(-nK)$, where $K$ is the least divergence of
    a law whose mean reaches that level. For any level above $U_{L/n}(V)$, that divergence exceeds $L/n$. Now let the
    level decrease to $U_{L/n}(V)$. The function $V$ is fixed: it does not depend on the sample."""
    proof.assume(is_counting(n), L > 0)
    proof.show(Pr_row(in_ball(V, L / n)) >= 1 - exp(-L))
    return proof.apply(proof.axiom("chernoff_kl", function_of(z, P), n, z, function_of(x, V), L))


@lemma("Conditioning on the other rows", source="Fubini's theorem")
def given_other_rows(proof: Proof) -> Facts:
    """The row of $z_0$ is independent of the others. Given those, $F$ is fixed, and the row keeps its law."""
    frozen = computed_from(F, P_other)
    event, frozen_event = (at(P_hat(value), z_0) <= 0 for value in (F, frozen))
    proof.assume(is_counting(n))
    ignores = proof.assume(ignores_row(F))
    each = proof.assume(for_all(P_other, Pr(frozen_event) >= d))
    proof.show(Pr(event) >= d)

    with proof.suppose(same_elsewhere()) as agree:
        same_mean = proof.apply(ignores.of(_other_sample).of(_sample), agree).averaged(at(P_hat, z_0))
        carries_over = proof.step(implies(frozen_event, event), same_mean)
        compared = proof.step(indicator(frozen_event) <= indicator(event), carries_over, by=by_indicators)
    always = for_any_other_rows(proof, agree, compared)
    whole = function_of(_sample, indicator(event))
    split = function_of(_other_sample, function_of(any_row, indicator(any_row(frozen) <= 0)))
    redrawn = proof.apply(proof.axiom("independent_rows", function_of(z, P), n, z_0, whole, split), always)
    return redrawn, each.of(_sample).averaged(draws)


@lemma("Chernoff's bound for a function of the other rows")
def chernoff_other_rows(proof: Proof) -> Facts:
    """Hold the other rows fixed."""
    proof.assume(is_counting(n), L > 0)
    ignores = proof.assume(ignores_row(F))
    proof.show(Pr(in_ball_at_z_0(F, L / n)) >= 1 - exp(-L))

    frozen = computed_from(F, P_other)
    fixed = proof.step(
        Pr(in_ball_at_z_0(frozen, L / n)) >= 1 - exp(-L),
        proof.use(ball_chernoff, at={V: frozen}).at(z_0),
        why=f"For each fixed model $P'$, {ball_chernoff} gives",
    )
    centred = proof.let("G", "G", F - at(largest_mean(F, L / n), z_0))
    proof.step(
        Eq(at(P_hat(centred), z_0), at(P_hat(F), z_0) - at(largest_mean(F, L / n), z_0)),
        why="We have subtracted a number that is the same at every state, so",
    )
    with proof.suppose(same_elsewhere()) as agree:
        same = proof.apply(ignores.of(_other_sample).of(_sample), agree)
        same_bound = proof.use(_same_largest_mean, same, at={V: frozen, W: F, rho: L / n}).at(z_0)
        unchanged = proof.step(Eq(computed_from(centred, P_other), centred), same, same_bound)
    facts = for_any_other_rows(proof, agree, unchanged), fixed.for_every(P_other)
    return proof.say(
        "The same holds with $G[P']$ and $F[P']$. That number depends on the sample only through $F$, so $G$ ignores "
        f"the row of $z_0$ too. Hence {given_other_rows} applies to it, by {fixed}.",
        proof.use(given_other_rows, facts, at={F: centred, d: 1 - exp(-L)}),
    )
