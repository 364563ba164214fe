(** (16) is false: it conditions on the number of draws, which an algorithm may choose.

    Take γ = 4/9 and ε = 1/40, so that the loop stays with the chance 7/12 in M_0 and 13/18 in M_1. Draw 25 times. If
    all the draws stay, stop and answer with the values of M_1; if at most 6 do, with those of M_0. Otherwise draw once
    more. Given that it stops at 25, this errs with a chance below δ = 1/300 on either model, although 25 < ξ(ε, δ). *)
From QVI Require Import exported.Claims schemas.Interaction refutations.Numerics refutations.Batches.

Local Opaque interact.

Section Test.
  Context {S : setting} (C : chains) (z : Pair W) (Loop : loop z).

  Definition clear_cut (k : nat) : Prop := (k < 1 \/ 19 <= k)%nat.
  Definition test : algorithm W := draw_until z (fun h => visits h z = 25 /\ clear_cut (to_nat (leaves C z h))) 26.

  (** What it answers after a further draw plays no part. *)
  Definition verdict (k : nat) : R := ite (k < 1)%nat (13 / 18) (7 / 12).
  Definition estimate (h : run W) : table W := Q C (shared (verdict (to_nat (leaves C z h)))).

  Lemma stops_when_clear p (event : nat -> Prop) : 0 <= p <= 1 ->
    Pr (interact test (M C (shared p))) (fun h => event (to_nat (leaves C z h)) /\ visits h z = 25) =
    Pr (successes (1 - p) 25) (fun k => event k /\ clear_cut k).
  Proof.
    intros Chance. assert (Count : INR 25 = 25) by now rewrite INR_IZR_INZ.
    apply (batch_law C z Loop _ 26 p Chance 25 1); rewrite ?Count; [reflexivity | intros h Fewer [Drawn _]; lra |].
    intros h k Drawn Left. destruct (classic (clear_cut k)) as [Clear | Unclear].
    - rewrite stopping by now rewrite Left, to_nat_INR.
      unfold leaves in *. rewrite visits_stop, transitions_stop, Left, to_nat_INR. apply indicator_iff. tauto.
    - rewrite drawing by (assumption || now rewrite Left, to_nat_INR).
      cbn [continue point mean]. rewrite !visits_draw, (indicator_true (z = z)), !indicator_false; easy || lra.
  Qed.

  Lemma chance_of_stopping p : 0 <= p <= 1 ->
    mean (interact test (M C (shared p))) (fun h => indicator (visits h z = 25)) =
    fewer_than (1 - p) 25 1 + (1 - fewer_than (1 - p) 25 19).
  Proof.
    intros Chance. transitivity (Pr (successes (1 - p) 25) (fun k => True /\ clear_cut k)).
    - rewrite <- stops_when_clear by assumption. apply mean_ext. intros h. apply indicator_iff. tauto.
    - rewrite <- at_least. unfold fewer_than. rewrite <- mean_add. apply mean_ext. intros k.
      unfold clear_cut. by_indicators; lia || lra.
  Qed.

  Definition errs_and_stops z0 p : R := Pr (interact test (M C (shared p)))
    (fun h => 1 / 40 < Rabs (Q C (shared p) z0 - estimate h z0) /\ visits h z = 25).

  Lemma errs_only_if z0 p (misleading : nat -> Prop) : 0 <= p <= 1 ->
    (forall k, verdict k <> p -> clear_cut k -> misleading k) ->
    errs_and_stops z0 p <= mean (successes (1 - p) 25) (fun k => indicator (misleading k)).
  Proof.
    intros Chance Misleads. apply Rle_trans with (Pr (successes (1 - p) 25) (fun k => verdict k <> p /\ clear_cut k)).
    - rewrite <- stops_when_clear by assumption. apply Pr_mono. intros h [Errs Stops]. split; [| assumption].
      intros Right. unfold estimate in Errs. rewrite Right, Rminus_diag_eq, Rabs_R0 in Errs; lra.
    - apply Pr_mono. intros k []. auto.
  Qed.

  Lemma seldom_errs_if_it_stops z0 p : p = 7 / 12 \/ p = 13 / 18 ->
    let stops := mean (interact test (M C (shared p))) (fun h => indicator (visits h z = 25)) in
    0 < stops /\ errs_and_stops z0 p <= 1 / 300 * stops.
  Proof.
    intros Member. cbv zeta. rewrite chance_of_stopping by lra. destruct Member as [-> | ->].
    - assert (Errs : errs_and_stops z0 (7 / 12) <= fewer_than (1 - 7 / 12) 25 1).
      { unfold fewer_than. apply errs_only_if; [lra |]. intros k. unfold verdict. by_indicators; congruence. }
      replace (1 - 7 / 12) with (5 / 12) in * by lra.
      assert (0 / 1 <= fewer_than (5 / 12) 25 1 <= 15 / 10000000) by by_summing.
      assert (0 / 1 <= fewer_than (5 / 12) 25 19 <= 9995 / 10000) by by_summing.
      lra.
    - assert (Errs : errs_and_stops z0 (13 / 18) <= 1 - fewer_than (1 - 13 / 18) 25 19).
      { rewrite <- (at_least _ 25 19). apply errs_only_if; [lra |].
        intros k. unfold verdict, clear_cut. by_indicators; congruence || lia. }
      replace (1 - 13 / 18) with (5 / 18) in * by lra.
      assert (29 / 100000 <= fewer_than (5 / 18) 25 1 <= 1 / 1) by by_summing.
      assert (9999992 / 10000000 <= fewer_than (5 / 18) 25 19 <= 1 / 1) by by_summing.
      lra.
  Qed.
End Test.

Lemma quotient_at_most a b c : 0 < b /\ a <= c * b -> a / b <= c.
Proof. intros [Positive Below]. assert (a / b * b = a) by (field; lra). nra. Qed.

Theorem refutation_eq_16 : ~ statement_eq_16.
Proof.
  intros Claim. destruct (chains_exist (4 / 9) 1) as (S & C & z0 & z1 & _ & Discount & _ & _ & Leads & _); [lra |].
  unfold leads in Leads. pose proof (fun p => seldom_errs_if_it_stops C z1 (proj1 Leads) z0 p) as Seldom.
  specialize (Claim W (test C z1) (estimate C z1) (1 / 300) (1 / 40) γ loop onward 25 z0 z1).
  in_notation C Discount Claim. staying (13 / 18) Claim. staying (7 / 12) Claim.
  lapply Claim; clear Claim.
  - intros [Errs | Errs]; revert Errs; apply Rle_not_lt, quotient_at_most, Seldom; lra.
  - easy_hypotheses C.
    all: lazymatch goal with |- 25 < _ => numerically 4%Z | _ => apply Seldom; lra end.
Qed.
