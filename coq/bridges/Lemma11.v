(** Lemma 11, as written by hand, fails for the test of refutations/Pooling.v, although each loop has an entry. *)
From QVI Require Import exported.Claims bridges.LowerBound refutations.Numerics refutations.Pooling refutations.Chains.

Lemma lemma_11_fails : statement_eq_16_repaired ->
  ~ (forall (S : setting) (C : chains), every_loop_entered C -> Lemma_11 C).
Proof.
  intros Sixteen Printed.
  destruct (chains_exist (1 / 2) 30) as (S & C & _ & _ & z & Discount & Loops & Pairs & _ & Loop & _ & Entered);
    [lra |].
  assert (Low : p_γ = 2 / 3) by (unfold p_γ; rewrite Discount; field).
  assert (High : p_γ + α p_γ (3 / 80) = 4 / 5) by (unfold α; rewrite Low, Discount; field).
  apply (Rlt_not_ge 250 (N / 6 * too_few (3 / 80) (12 * (1 / 100) / N))).
  { unfold too_few, β. rewrite Pairs, Loops, Discount. cbn [pow]. numerically 4%Z. }
  apply (Printed S C Entered); try lra.
  - apply equation_16_follows; [assumption | rewrite ?Pairs, ?Loops, ?Discount; lra ..].
  - exists (test z), (estimate C z). unfold printed_class. rewrite High, Low, norm_by_argmax.
    intros p [-> | ->]; (split; [apply within_budget | apply (seldom_errs C z Loop); lra]).
Qed.
