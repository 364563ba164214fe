(** The lemmas and theorems of Azar, Munos and Kappen (ICML 2012), and the sharper ones, in the paper's notation.

    The verdicts are the last two definitions of this file; bridges/Paper.v derives them from the exported statements.
    Readings of the paper: n = floor (T / N); QVI starts in [0, β]; c1' = 1 in θ, as none is given; and γ >= 2/5 in
    Theorem 2, as in its proof. Lemma 10 does not need the paper's bound on ε. *)
From QVI Require Export Definitions.
Local Coercion INR : nat >-> R.

Definition Pr {A} (l : law A) (event : A -> Prop) : R := mean l (fun x => indicator (event x)).
Definition Var {A} (l : law A) (f : A -> R) : R := mean l (fun x => (f x - mean l f) ^ 2).
Definition mass {A} (l : law A) (x : A) : R := Pr l (fun y => y = x).
Definition KL_at_most {A} (ρ : R) (q p : law A) : Prop :=
  (forall x, mass p x = 0 -> mass q x = 0) /\ total (fun x => mass q x * ln (mass q x / mass p x)) <= ρ.
Definition norm {W} (f : table W) : R := fold_right (fun z rest => Rmax (Rabs (f z)) rest) 0 (elements (Pair W)).
Notation "‖ f ‖" := (norm f) (at level 11, f at level 40).
Notation "‖ f - g ‖" := (norm (fun z => f z - g z)) (at level 11, f at level 40, g at level 40).
Notation "√ x" := (sqrt x) (at level 10).

(** Any finite sets of states and pairs, and any discount factor. *)
Class setting := { W : world; γ : R; discount : 0 < γ < 1 }.
Definition β `{setting} : R := 1 / (1 - γ).
Definition N `{setting} : R := total (fun _ : Pair W => 1).
Definition is_policy {W} (π : policy W) : Prop := forall x, state (π x) = x.

(** * The upper bound. Phat is the empirical model. *)

Class mdp `{setting} := { P : model W; r : table W; rewards : forall z, 0 <= r z <= 1 }.

Section UpperBound.
  Context {S : setting} (D : mdp).

  Definition Qstar : table W := optimal P r γ.
  Definition Vstar (x : State W) : R := Qstar (greedy Qstar x).
  Definition Qhat (Phat : model W) : table W := optimal Phat r γ.
  Definition Qk (Phat : model W) (Q0 : table W) (k : nat) : table W := Nat.iter k (bellman Phat r γ) Q0.
  Definition ξ (Phat : model W) : table W := fun z => γ * (mean (P z) Vstar - mean (Phat z) Vstar).
  Definition vstar : table W := fun z => γ ^ 2 * Var (P z) Vstar.
  Definition σ (P : model W) π : table W := fun z => γ ^ 2 * Var (P z) (fun y => discounted P π r γ (π y)).
  Definition 𝕍 π : table W := fun z => second_moment P π r γ z - discounted P π r γ z ^ 2.
  Definition starts_in_range (Q0 : table W) : Prop := forall z, 0 <= Q0 z <= β.

  (** For all n and δ, the event has probability at least 1 - δ over n draws at each pair. *)
  Definition likely (event : R -> R -> model W -> Prop) : Prop :=
    forall (n : nat) δ, 1 <= n -> 0 < δ < 1 -> Pr (sampled P n) (event n δ) >= 1 - δ.

  Definition Lemma_1 := forall Phat Q0 k, starts_in_range Q0 -> ‖Qk Phat Q0 k - Qhat Phat‖ <= γ ^ k * β.

  Definition Lemma_2 := forall Phat z,
    discounted Phat (greedy (Qhat Phat)) (ξ Phat) γ z <= Qstar z - Qhat Phat z <=
    discounted Phat (greedy Qstar) (ξ Phat) γ z.

  Definition Lemma_3 := likely (fun n δ Phat => forall z,
    let b_v := √(18 * γ ^ 4 * β ^ 4 * ln (3 * N / δ) / n) + 4 * γ ^ 2 * β ^ 4 * ln (3 * N / δ) / n in
    vstar z <= σ Phat (greedy Qstar) z + b_v /\ vstar z <= σ Phat (greedy (Qhat Phat)) z + b_v).

  Definition Lemma_3_repaired := likely (fun n δ Phat => forall z,
    let b := γ * β * (β + √2) * √(ln (3 * N / δ) / (2 * n)) in
    √(vstar z) <= √(σ Phat (greedy Qstar) z) + b /\ √(vstar z) <= √(σ Phat (greedy (Qhat Phat)) z) + b).

  Definition Lemma_4 := likely (fun n δ Phat => forall z,
    let c_pv := 2 * ln (2 * N / δ) in
    let b_pv := Rpower (6 * Rpower (γ * β) (4 / 3) * ln (6 * N / δ) / n) (3 / 4) + 5 * γ * β ^ 2 * ln (6 * N / δ) / n in
    ξ Phat z <= √(c_pv * σ Phat (greedy Qstar) z / n) + b_pv /\
    - √(c_pv * σ Phat (greedy (Qhat Phat)) z / n) - b_pv <= ξ Phat z).

  Definition Lemma_5 := forall π z, is_policy π -> 𝕍 π z = σ P π z + γ ^ 2 * mean (P z) (fun y => 𝕍 π (π y)).

  Definition Lemma_6_9 := forall π, is_policy π -> ‖discounted P π (σ P π) (γ ^ 2)‖ <= β ^ 2.
  Definition Lemma_6_10 κ := forall π, is_policy π -> ‖discounted P π (fun z => √(σ P π z)) γ‖ <= κ * Rpower β (3 / 2).

  Definition Lemma_7 := likely (fun n δ Phat => ‖Qstar - Qhat Phat‖ <=
    √(17 * β ^ 3 * ln (4 * N / δ) / n) + Rpower (6 * Rpower (γ * β ^ 2) (4 / 3) * ln (12 * N / δ) / n) (3 / 4)
    + 5 * γ * β ^ 3 * ln (12 * N / δ) / n).

  Definition Theorem_1 c c0 := forall ε δ Q0, 0 < ε < 1 -> 0 < δ < 1 -> starts_in_range Q0 ->
    let T := ceiling (c * β ^ 3 * N / ε ^ 2 * ln (c0 * N / δ)) in
    let k := to_nat (ceiling (ln (6 * β / ε) / ln (1 / γ))) in
    Pr (sampled P (floor (T / N))) (fun Phat => ‖Qstar - Qk Phat Q0 k‖ <= ε) >= 1 - δ.

  (** Sharper: one term, for every n and k. *)
  Definition error (n δ : R) : R := √(PI * γ * β ^ 3 * ln (2 * N / δ) / (8 * n)).
  Definition Error_of_the_solution := likely (fun n δ Phat => ‖Qstar - Qhat Phat‖ <= error n δ).
  Definition Error_of_QVI := forall Q0 k, starts_in_range Q0 ->
    likely (fun n δ Phat => ‖Qstar - Qk Phat Q0 k‖ <= error n δ + γ ^ k * β).

  (** Chernoff's bound holds for the empirical optimal value, in either tail, although it depends on the sample. *)
  Definition Self_consistent_concentration := forall (n : nat) L s z, 1 <= n -> 0 < L -> s = 1 \/ s = -1 ->
    let V Phat y := s * Qhat Phat (greedy (Qhat Phat) y) in
    Pr (sampled P n) (fun Phat => exists q, KL_at_most (L / n) q (P z) /\ mean (Phat z) (V Phat) <= mean q (V Phat))
      >= 1 - exp (- L).

  (** Every policy that is within η of greedy for Q loses at most so much, at every state. *)
  Definition greedy_loses (Q : table W) (η loss : R) : Prop := forall π, is_policy π ->
    (forall x, Q (greedy Q x) <= Q (π x) + η) -> forall x, Vstar x - discounted P π r γ (π x) <= loss.
  Definition Loss_of_the_solution := forall η, 0 <= η ->
    likely (fun n δ Phat => greedy_loses (Qhat Phat) η (2 * error n δ + β * η)).
  Definition Loss_of_QVI := forall Q0 k, starts_in_range Q0 ->
    likely (fun n δ Phat => greedy_loses (Qk Phat Q0 k) 0 (2 * error n δ + 2 * γ ^ k * β ^ 2)).
End UpperBound.

(** * The lower bound. A loop pays 1 and is its state's only action; it stays, or moves on to an absorbing state. *)

Class chains `{setting} := {
  loop : Pair W -> Prop; onward : Pair W -> State W;
  sole_action : forall z z', loop z -> state z' = state z -> z' = z;
  absorbing : forall z z', loop z -> state z' = onward z -> ~ loop z' /\ onward z' = onward z }.

Section LowerBound.
  Context {S : setting} (C : chains).
  Implicit Types (A : algorithm W) (Q_T : run W -> table W).

  (** The model in which the loop z stays with probability p z, and its optimal values. *)
  Definition M (p : table W) : model W := fun z => coin (indicator (loop z) * p z) (state z) (onward z).
  Definition Q (p : table W) : table W := optimal (M p) (fun z => indicator (loop z)) γ.
  Definition shared (p : R) : table W := fun _ => p.
  Definition loops : R := total (fun z => indicator (loop z)).
  Definition draws (h : run W) : R := total (visits h).

  (** Lemmas 8 to 10 compare M_0 = M(p) with M_1 = M(p + α), at a pair z0 that leads to a loop z1. *)
  Definition α (p ε : R) : R := 2 * (1 - γ * p) ^ 2 * ε / γ ^ 2.
  Definition θ (p ε t : R) : R := exp (- α p ε ^ 2 * t / (p * (1 - p))).
  Definition leads (z0 z1 : Pair W) : Prop := loop z1 /\ ~ loop z0 /\ onward z0 = state z1.
  Definition every_loop_entered : Prop := forall z1, loop z1 -> exists z0, leads z0 z1.
  Definition two_models z0 z1 (p ε : R) : Prop := leads z0 z1 /\ 0 < ε /\ 0 < p /\ p + α p ε <= 1.
  Definition loop_draws A p : R := total (fun z => indicator (loop z) * mean (interact A (M p)) (fun h => visits h z)).
  Definition errs_at z0 A Q_T ε p : R := Pr (interact A (M p)) (fun h => Rabs (Q p z0 - Q_T h z0) > ε).

  Definition Lemma_8 := forall z0 z1 p ε t A Q_T, two_models z0 z1 p ε -> 0 < t ->
    loop_draws A (shared (p + α p ε)) <= t ->
    errs_at z0 A Q_T ε (shared p) > θ p ε t / 6 \/ errs_at z0 A Q_T ε (shared (p + α p ε)) > θ p ε t / 6.

  Definition Lemma_9 := forall z0 z1 p ε (t : nat), two_models z0 z1 p ε -> 1 / 2 < p -> 1 <= t ->
    let stays (Phat : model W) := t * Pr (Phat z1) (fun y => y = state z1) in
    Pr (sampled (M (shared p)) t) (fun Phat => p * t - stays Phat <= √(2 * p * (1 - p) * t * ln (6 / (2 * θ p ε t))))
      > 1 - 2 * θ p ε t / 6.

  Definition Lemma_10 := forall z0 z1 p ε t A Q_T, two_models z0 z1 p ε -> 0 < t ->
    loop_draws A (shared (p + α p ε)) <= t -> errs_at z0 A Q_T ε (shared p) <= θ p ε t / 6 ->
    Pr (interact A (M (shared (p + α p ε)))) (fun h => Rabs (Q (shared p) z0 - Q_T h z0) <= ε) > θ p ε t / 6.

  (** Some algorithm is (ε, δ, T)-correct on a class. The paper's loops share one p; the repaired ones need not. *)
  Definition surely (runs : law (run W)) (T : R) : Prop := Pr runs (fun h => draws h <= T) = 1.
  Definition on_average (runs : law (run W)) (T : R) : Prop := mean runs draws <= T.
  Definition solvable within (class : table W -> Prop) (ε δ T : R) : Prop := exists A Q_T, forall p, class p ->
    within (interact A (M p)) T /\ Pr (interact A (M p)) (fun h => ‖Q p - Q_T h‖ > ε) <= δ.
  Definition p_γ : R := (4 * γ - 1) / (3 * γ).
  Definition printed_class (ε : R) (p : table W) : Prop := p = shared p_γ \/ p = shared (p_γ + α p_γ ε).
  Definition repaired_class (ε : R) (p : table W) : Prop := forall z, 0 <= p z <= 1.

  (** The paper's ξ(ε, δ); and (16), which Lemma 11 assumes: so few draws leave an error at any one pair. *)
  Definition too_few (ε δ : R) : R := 6 * β ^ 3 * ln (1 / (6 * δ)) / (8100 * ε ^ 2).
  Definition Equation_16 (ε δ : R) := forall z0 z1 A Q_T,
    leads z0 z1 /\ loop_draws A (shared (p_γ + α p_γ ε)) <= too_few ε δ ->
    errs_at z0 A Q_T ε (shared p_γ) > δ \/ errs_at z0 A Q_T ε (shared (p_γ + α p_γ ε)) > δ.
  Definition Lemma_11 := forall ε δ T, N = 3 * loops -> 2 / 5 <= γ -> 0 < ε <= 3 -> p_γ + α p_γ ε <= 1 ->
    0 < δ < 1 / 2 -> Equation_16 ε (12 * δ / N) -> solvable surely (printed_class ε) ε δ T ->
    T >= N / 6 * too_few ε (12 * δ / N).

  Definition Theorem_2 within class (ε0 δ0 c1 c2 : R) := forall ε δ (T : nat), N = 3 * loops -> 2 / 5 <= γ ->
    0 < ε < ε0 -> 0 < δ < δ0 / N -> solvable within (class ε) ε δ T ->
    T >= ceiling (β ^ 3 * N / (c1 * ε ^ 2) * ln (N / (c2 * δ))).

  (** Sharper: every pair but one is a loop. *)
  Definition Theorem_2_one_sink := forall ε δ (T : nat), loops = N - 1 -> 2 <= N -> 2 / 5 <= γ ->
    0 < ε < 1 / 4000 -> 0 < δ < 1 / 1000 -> solvable on_average (repaired_class ε) ε δ T ->
    T >= ceiling (β ^ 3 * (N - 1) / (221 / 10 * ε ^ 2) * ln ((N - 1) / (24 * δ))).

  (** Sharper: any number of loops, and any grid of G places y0, y0 + h, ... between 0 and 1. *)
  Definition Theorem_2_tight := forall ε δ T y0 h (G : nat),
    let hardness y := γ ^ 2 * y * (1 - y - h) * (1 - γ + γ * y) ^ 2 in
    let m := loops * (1 - 2 / G) in
    3 <= G -> 0 < h -> 0 < y0 -> y0 + (G - 1) * h < 1 -> 0 < ε < γ * β * h -> 0 < δ < 1 -> δ < (1 - δ) * m ->
    solvable on_average (repaired_class ε) ε δ T ->
    T >= m * β ^ 3 * Rmin (hardness y0) (hardness (y0 + (G - 2) * h)) / (γ * β * h) ^ 2
         * (√(2 * ((1 - δ) * ln ((1 - δ) * m / δ)) + 1) - 1) ^ 2.
End LowerBound.

(** * The verdicts. In each part the paper's statements come first, and then ours. *)

Definition what_is_true : Prop := forall S : setting,
  (forall D : mdp,
     Lemma_1 D /\ Lemma_2 D /\ Lemma_4 D /\ Lemma_5 D /\ Lemma_6_9 D /\ Lemma_6_10 D (2 * ln 2) /\ Lemma_7 D /\
     Theorem_1 D 68 12 /\
     Lemma_3_repaired D /\ Lemma_6_10 D (√PI * √γ / 4) /\ Theorem_1 D (9 * PI / 50) 2 /\ Error_of_the_solution D /\
     Error_of_QVI D /\ Self_consistent_concentration D /\ Loss_of_the_solution D /\ Loss_of_QVI D) /\
  (forall C : chains,
     Lemma_8 C /\ Lemma_10 C /\ Theorem_2 C on_average repaired_class (1 / 6) 1 8100 72 /\
     Theorem_2 C on_average repaired_class (1 / 6) 1 512 9 /\ Theorem_2_one_sink C /\ Theorem_2_tight C).

Definition what_is_false : Prop :=
  ~ (forall (S : setting) (D : mdp), Lemma_3 D) /\
  ~ (forall (S : setting) (C : chains), Lemma_9 C) /\
  ~ (forall (S : setting) (C : chains), every_loop_entered C -> Lemma_11 C) /\
  (forall ε0 δ0 c1 c2, 0 < ε0 -> 0 < δ0 -> 0 < c1 -> 0 < c2 ->
     ~ (forall (S : setting) (C : chains), every_loop_entered C -> Theorem_2 C surely printed_class ε0 δ0 c1 c2)) /\
  ~ (forall (S : setting) (D : mdp), Lemma_6_10 D (439 / 1000)) /\
  ~ (forall (S : setting) (D : mdp), Theorem_1 D (1 / 4) 12).
