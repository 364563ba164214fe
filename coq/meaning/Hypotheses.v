(** No statement of Statements.v is true for want of a case: its hypotheses hold in a concrete world.

    The worlds are the paper's chains, any number of them. That Theorem 2's correct algorithms exist follows from
    Theorem 1, which bridges/Paper.v supplies. *)
From Coq Require Import FinFun.
From QVI Require Import library.FixedPoints schemas.RealNumbers meaning.Algorithms library.Setting.

(** * Every finite set of states, with every finite set of actions, is a world *)

#[local] Instance finite_product A B `{FA : Finite A, FB : Finite B} : Finite (A * B).
Proof.
  destruct FA as [l [_ CoverA]], FB as [m [_ CoverB]].
  apply (finite_of_cover (list_prod l m)). intros [a b]. now apply in_prod.
Qed.

Theorem states_and_actions_form_a_world X A `{Finite X, Finite A} (x : X) (a : A) :
  exists W : world, State W = X /\ Pair W = (X * A)%type.
Proof. now exists (Build_world X (X * A) fst (x, a) _ _ (fun y => ex_intro _ (y, a) eq_refl)). Qed.

(** * Chains of three states, with one action each *)

Inductive place := Entry | Loop | Sink.

#[local] Instance finite_place : Finite place.
Proof. apply (finite_of_cover [Entry; Loop; Sink]). intros []; simpl; auto. Qed.

Section Chains.
  Context (I : Type) `{Finite I} (first : I) (g : R) (Discount : 2 / 5 <= g < 1).

  Definition chain_world : world :=
    Build_world (I * place) (I * place) (fun z => z) (first, Entry) _ _ (fun x => ex_intro _ x eq_refl).

  #[local, refine] Instance chain_setting : setting := {| W := chain_world; γ := g |}.
  Proof. lra. Defined.

  #[local, refine] Instance some_chains : chains := {|
    loop := fun z => snd z = Loop;
    onward := fun z => (fst z, match snd z with Entry => Loop | _ => Sink end) |}.
  Proof.
    - easy.
    - simpl. now intros z z' -> ->.
  Defined.

  Let count (spot : place) := total (fun z : I * place => indicator (snd z = spot)).

  Lemma as_many_as_loops spot : count spot = count Loop.
  Proof.
    pose (exchange p := ite (p = spot) Loop (ite (p = Loop) spot p)).
    unfold count. rewrite <- (total_involution (fun z => (fst z, exchange (snd z)))).
    - apply total_ext. intros [i p]. apply indicator_iff. unfold exchange. simpl. by_indicators; split; congruence.
    - intros [i p]. simpl. f_equal. unfold exchange, ite at 1 2.
      repeat destruct excluded_middle_informative; unfold ite in *;
        repeat destruct excluded_middle_informative; congruence.
  Qed.

  Lemma a_third_are_loops : N = 3 * loops some_chains.
  Proof.
    transitivity (count Entry + count Loop + count Sink).
    - unfold count. rewrite <- !total_add. apply total_ext. intros [i []]; simpl; by_indicators; congruence || lra.
    - rewrite (as_many_as_loops Entry), (as_many_as_loops Sink). change (loops some_chains) with (count Loop). ring.
  Qed.

  Lemma loops_are_entered : every_loop_entered some_chains.
  Proof. intros [i spot] Looping. simpl in Looping. subst spot. now exists (i, Entry). Qed.
End Chains.

(** The chains with any staying probabilities are an MDP of the upper bound. *)
Definition as_mdp {S : setting} (C : chains) (p : table W) : mdp :=
  {| P := M C p; r := fun z => indicator (loop z); rewards := fun z => indicator_range _ |}.

(** * The hypotheses of each statement *)

Theorem upper_bound_hypotheses_hold (S : setting) :
  inhabited mdp /\ (exists Q0, starts_in_range Q0) /\ exists π : policy W, is_policy π.
Proof.
  repeat split.
  - exact {| P := fun z => point (state z); r := fun z => 1; rewards := fun z => conj Rle_0_1 (Rle_refl 1) |}.
  - exists (fun _ => 0). intros z. pose proof horizon_above_one. lra.
  - exists (greedy (fun _ => 0)). intros x. apply greedy_spec.
Qed.

Lemma nat_above x : exists n, x <= INR n.
Proof.
  destruct (schema_ceiling (Rabs x)) as (Whole & Up & _). pose proof (Rabs_pos x). pose proof (Rle_abs x).
  exists (to_nat (ceiling (Rabs x))). rewrite whole_as_nat; assumption || lra.
Qed.

Lemma large_finite_type n : exists I (_ : Finite I) (first : I) (l : list I), NoDup l /\ length l = n.
Proof.
  induction n as [| n (I & [all [_ Cover]] & _ & l & Distinct & Length)].
  - exists place, _, Entry, []. split; constructor.
  - unshelve eexists (option I), _, None, (None :: map Some l); [| split].
    + apply (finite_of_cover (None :: map Some all)). intros [i |]; simpl; auto using in_map.
    + constructor; [now intros (i & Absurd & _)%in_map_iff |].
      apply Injective_map_NoDup; [unfold Injective; congruence | assumption].
    + simpl. now rewrite map_length, Length.
Qed.

(** For any γ of Theorem 2, and as many pairs as one likes. *)
Theorem hard_class_exists g size : 2 / 5 <= g < 1 -> exists (S : setting) (C : chains) z0 z1,
  γ = g /\ size <= N /\ N = 3 * loops C /\ every_loop_entered C /\ leads C z0 z1.
Proof.
  intros Discount. destruct (nat_above size) as [n Large].
  destruct (large_finite_type n) as (I & FiniteI & first & l & Distinct & <-).
  exists (chain_setting I first g Discount), (some_chains I first g Discount), (first, Entry), (first, Loop).
  repeat split; [| apply a_third_are_loops | apply loops_are_entered | easy].
  apply (Rle_trans _ _ _ Large). unfold N, total. rewrite sum_one, <- (map_length (fun i => (i, Loop))).
  apply le_INR, NoDup_incl_length.
  - apply Injective_map_NoDup; [unfold Injective; congruence | assumption].
  - intros z _. apply elements_enumerate, _.
Qed.

(** For the bound with one sink: a loop and the sink. *)
Theorem one_sink_exists : exists (S : setting) (C : chains), loops C = N - 1 /\ 2 <= N /\ 2 / 5 <= γ.
Proof.
  assert (Listed : enumerates [true; false]).
  { split; [repeat constructor; simpl; intuition discriminate | intros []; simpl; auto]. }
  pose (two := Build_world bool bool (fun z => z) true (ex_intro _ _ Listed) (ex_intro _ _ Listed)
                 (fun x => ex_intro _ x eq_refl)).
  assert (Discount : 0 < 1 / 2 < 1) by lra. pose (S := Build_setting two _ Discount). exists S.
  unshelve eexists (Build_chains S (fun z : bool => z = true) (fun _ => false) _ _).
  - easy.
  - simpl. now intros z z' _ ->.
  - unfold loops, N. simpl. rewrite !(total_along _ _ Listed). simpl.
    rewrite indicator_true, indicator_false by easy. lra.
Qed.

(** For the bound on a grid: one loop is enough. *)
Theorem grid_exists {S : setting} (C : chains) : 1 <= loops C -> exists ε δ y0 h (G : nat),
  3 <= INR G /\ 0 < h /\ 0 < y0 /\ y0 + (INR G - 1) * h < 1 /\ 0 < ε < γ * β * h /\ ε < 1 /\ 0 < δ < 1 /\
  δ < (1 - δ) * (loops C * (1 - 2 / INR G)).
Proof.
  intros Some. pose proof discount. pose proof horizon_above_one.
  exists (γ / 8), (1 / 4), (1 / 4), (1 / 8), 4%nat. replace (INR 4) with 4 by (simpl; lra). repeat split; nra.
Qed.

(** For Lemmas 8 and 10: two models, and an algorithm within the budget that never errs on the first. *)
Theorem two_models_exist : exists (S : setting) (C : chains) z0 z1 p ε t A Q_T,
  two_models C z0 z1 p ε /\ 0 < t /\ loop_draws C A (shared (p + α p ε)) <= t /\
  errs_at C z0 A Q_T ε (shared p) <= θ p ε t / 6.
Proof.
  assert (Discount : 2 / 5 <= 1 / 2 < 1) by lra. pose (C := some_chains place Entry _ Discount).
  exists _, C, (Entry, Entry), (Entry, Loop), (1 / 2), (1 / 10), 1, (idle _), (fun _ => Q C (shared (1 / 2))).
  repeat split; try easy; try lra.
  - unfold α. simpl. lra.
  - unfold loop_draws. rewrite (total_ext _ (fun _ => 0)), total_zero; [lra | intro; apply Rmult_0_r].
  - unfold errs_at, Pr. cbn [interact idle rounds continue point mean].
    rewrite Rminus_diag_eq, Rabs_R0, indicator_false by lra. apply Rlt_le, Rdiv_lt_0_compat; [apply exp_pos | lra].
Qed.

(** By the tangent of log at 2, and log 2 > 1/2. *)
Lemma log_of_twice x : 0 < x -> 2 * (x - 1) < x * ln (2 * x).
Proof.
  intros Positive. pose proof ln_lt_2. pose proof (exp_above_tangent (ln x) (ln 2)) as Tangent.
  rewrite !exp_ln in Tangent by lra. rewrite ln_mult by lra. nra.
Qed.

(** With no draws [sampled] would be the true model, and Theorem 1 would be empty. Its budget never comes to that. *)
Theorem budget_reaches_every_pair {S : setting} c c0 ε δ : 1 / 2 <= c -> 2 <= c0 -> 0 < ε < 1 -> 0 < δ < 1 ->
  N <= ceiling (c * β ^ 3 * N / ε ^ 2 * ln (c0 * N / δ)).
Proof.
  intros Factor Events Accuracy Confidence. pose proof some_pairs.
  assert (2 * (N - 1) < N * ln (2 * N)) by (apply log_of_twice; lra).
  assert (Level : ln (2 * N) <= ln (c0 * N / δ)).
  { apply ln_mono; [lra |]. destruct (positive_quotient (c0 * N) δ) as (q & Hq & Quotient); [nra .. |].
    replace (c0 * N / δ) with q by (rewrite Quotient; field; lra). nra. }
  assert (1 <= β ^ 3) by apply pow_R1_Rle, Rlt_le, horizon_above_one.
  destruct (positive_quotient (β ^ 3) (ε ^ 2)) as (q & Hq & Quotient); [nra .. |].
  replace (c * β ^ 3 * N / ε ^ 2 * _) with (c * q * (N * ln (c0 * N / δ))) by (rewrite Quotient; field; lra).
  assert (ε ^ 2 <= 1) by nra. assert (1 <= q) by nra. assert (1 / 2 <= c * q) by nra.
  assert (2 * (N - 1) < N * ln (c0 * N / δ)) by nra.
  set (needed := c * q * _). assert (N - 1 < needed).
  { assert (0 < N * ln (c0 * N / δ)) by lra. unfold needed. nra. }
  destruct (schema_ceiling needed) as (Whole & Up & _).
  enough (N - 1 + 1 <= ceiling needed) by lra. apply schema_integer_gap. repeat split; [| assumption | lra].
  apply schema_integer_ring. split; [unfold N, total; rewrite sum_one; apply INR_natural | now exists 1%Z].
Qed.

(** Theorem 1 and Theorem 2 speak of the same thing: QVI is (ε, δ, T)-correct on every class. *)
Lemma solvable_by_theorem_1 {S : setting} (C : chains) class ε δ : (forall D, Theorem_1 D 68 12) ->
  0 < ε < 1 -> 0 < δ < 1 -> solvable C surely class ε δ (ceiling (68 * β ^ 3 * N / ε ^ 2 * ln (12 * N / δ))).
Proof.
  intros Upper Accuracy Confidence. pose proof some_pairs. set (T := ceiling _).
  assert (N <= T) by (apply budget_reaches_every_pair; lra).
  assert (T = T / N * N) by (field; lra). destruct (schema_floor (T / N)) as (Whole & Down & Close).
  assert (0 < floor (T / N)) by nra. destruct (natural_INR (floor (T / N))) as [n Count]; [split; [easy | lra] |].
  destruct (@sampling_is_an_algorithm W n) as (A & seen & Rounds & Law); [apply INR_lt; simpl; lra |].
  pose (k := to_nat (ceiling (ln (6 * β / ε) / ln (1 / γ)))).
  exists A, (fun h => Qk (as_mdp C (shared 0)) (seen h) (fun _ => 0) k). intros p _. split.
  - unfold surely. apply one_draw_a_round. rewrite Rounds. fold N. nra.
  - assert (Start : starts_in_range (fun _ => 0)) by (intro; pose proof horizon_above_one; lra).
    specialize (Upper (as_mdp C p) ε δ _ Accuracy Confidence Start). cbv zeta in Upper. fold T k in Upper.
    unfold Pr in Upper. rewrite Count, <- Law in Upper. rewrite Pr_above.
    apply (Rplus_le_reg_r (1 - δ)). eapply Rle_trans; [apply Rplus_le_compat_l, Rge_le, Upper |].
    unfold Pr, Q, Qstar, Qk. simpl. lra.
Qed.

Lemma solvable_with_some_budget {S : setting} (C : chains) class ε δ : (forall D, Theorem_1 D 68 12) ->
  0 < ε < 1 -> 0 < δ < 1 -> exists T, solvable C surely class ε δ (INR T) /\ solvable C on_average class ε δ (INR T).
Proof.
  intros Upper Accuracy Confidence. pose proof (solvable_by_theorem_1 C class ε δ Upper Accuracy Confidence) as Sure.
  pose proof (budget_reaches_every_pair 68 12 ε δ ltac:(lra) ltac:(lra) Accuracy Confidence). pose proof some_pairs.
  set (needed := 68 * _ * _ / _ * _) in *. destruct (schema_ceiling needed) as (Whole & Up & _).
  exists (to_nat (ceiling needed)). rewrite whole_as_nat by (assumption || lra). split; [assumption |].
  destruct Sure as (A & Q_T & Correct). exists A, Q_T. intros p [Budget Errors]%Correct.
  split; [now apply (mean_le_surely _ _ _ _ Budget) | assumption].
Qed.
