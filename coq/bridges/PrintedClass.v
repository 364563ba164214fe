(** No constants make Theorem 2 true on the printed class.

    Its loops share one probability, so the draws from one loop serve for all, however many there are. The exported
    claim pooled-estimate says so of the empirical model. This file adds the algorithm, and a large enough world. *)
From QVI Require Import library.Sampling library.Programs schemas.RealNumbers meaning.Algorithms meaning.Hypotheses.
From QVI Require Import exported.Claims bridges.Matching.

Section Pooling.
  Context {S : setting} (C : chains) (z1 : Pair W).

  (** The optimal values, were every loop to stay as often as z1 did. *)
  Definition pooled (row : law (State W)) : table W := Q C (shared (mass row (state z1))).

  Lemma solvable_by_pooling (class : table W -> Prop) ε δ t : (1 <= t)%nat ->
    (forall p, class p -> 1 - δ <= Pr (sampled (M C p) (INR t)) (fun Phat => ‖Q C p - pooled (Phat z1)‖ <= ε)) ->
    solvable C surely class ε δ (INR t).
  Proof.
    intros Positive Accurate. pose (code := sample_row z1 t).
    exists (as_algorithm code t), (fun h => pooled (answer code (point (state z1)) h)). intros p Member. split.
    - apply one_draw_a_round, Rle_refl.
    - specialize (Accurate p Member). rewrite Pr_above. unfold Pr in *.
      pose (success row := indicator (‖Q C p - pooled row‖ <= ε)).
      rewrite (sampled_row _ t z1 success) in Accurate.
      pose proof (answer_of_algorithm code t (point (state z1)) (M C p) success (sample_row_asks z1 t)) as Law.
      destruct t; [lia |]. unfold code in *. rewrite sample_row_law in Law. unfold success in *. lra.
  Qed.
End Pooling.

Lemma below_both a b : 0 < a -> 0 < b -> exists x, 0 < x < a /\ x <= b.
Proof. intros. destruct (Rle_dec a b); [exists (a / 2) | exists b]; lra. Qed.

Lemma pooled_estimate_follows {S : setting} (C : chains) z1 p ε δ c1 c2 : statement_pooled_estimate ->
  loop z1 -> 0 <= p <= 1 -> 0 < ε <= 1 -> 0 < δ <= 1 / 2 -> 0 < c1 -> 0 < c2 -> 2 * c2 <= N -> 2 * c1 * β <= N ->
  let t := ceiling (γ ^ 2 * β ^ 4 * ln (2 / δ) / (2 * ε ^ 2)) in
  t < β ^ 3 * N / (c1 * ε ^ 2) * ln (N / (c2 * δ)) /\
  1 - δ <= Pr (sampled (M C (shared p)) t) (fun Phat => ‖Q C (shared p) - pooled C z1 (Phat z1)‖ <= ε).
Proof.
  intros Claim Loop Range Accuracy Confidence Hc1 Hc2 Large Larger t.
  conclude (Claim W c1 c2 δ ε γ loop onward p t z1) as Both.
  destruct Both as [Accurate Few]. unfold pooled. split; [same_as Few | same_as Accurate].
Qed.

Lemma printed_class_fails : statement_pooled_estimate -> forall ε0 δ0 c1 c2, 0 < ε0 -> 0 < δ0 -> 0 < c1 -> 0 < c2 ->
  ~ (forall (S : setting) (C : chains), every_loop_entered C -> Theorem_2 C surely printed_class ε0 δ0 c1 c2).
Proof.
  intros Claim ε0 δ0 c1 c2 Hε0 Hδ0 Hc1 Hc2 Printed.
  destruct (hard_class_exists (1 / 2) (2 * c2 + 4 * c1))
    as (S & C & z0 & z1 & Half & Large & Thirds & Entered & Loop & _); [lra |].
  destruct (below_both ε0 (1 / 20)) as (ε & Accuracy & Fine); [lra .. |].
  destruct (below_both (δ0 / N) (1 / 2)) as (δ & Confidence & Sure); [positive .. |].
  assert (Horizon : β = 2) by (unfold β; rewrite Half; field).
  assert (Models : p_γ = 2 / 3 /\ α p_γ ε = 32 / 9 * ε) by (unfold α, p_γ; rewrite Half; split; field).
  pose proof (fun p => pooled_estimate_follows C z1 p ε δ c1 c2 Claim Loop) as Pooled. cbv zeta in Pooled.
  set (needed := γ ^ 2 * β ^ 4 * ln (2 / δ) / (2 * ε ^ 2)) in Pooled.
  assert (0 < ln (2 / δ)).
  { rewrite <- ln_1. apply ln_increasing; [lra |]. assert (2 / δ * δ = 2) by (field; lra). nra. }
  assert (0 < needed) by (unfold needed; positive).
  destruct (schema_ceiling needed) as (Whole & Up & _).
  destruct (natural_INR (ceiling needed)) as [t Count]; [split; [assumption | lra] |]. rewrite Count in *.
  assert (Solvable : solvable C surely (printed_class ε) ε δ (INR t)).
  { apply (solvable_by_pooling C z1); [apply INR_lt; simpl; lra |]. intros p [-> | ->]; apply Pooled; nra. }
  apply (Printed S C Entered) in Solvable; try lra.
  pose proof (schema_ceiling (β ^ 3 * N / (c1 * ε ^ 2) * ln (N / (c2 * δ)))).
  destruct (Pooled 0) as [TooFew _]; nra.
Qed.
