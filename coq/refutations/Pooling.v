(** Lemma 11 is false, and so is Theorem 2 on the printed class.

    Take 30 chains, γ = 1/2 and ε = 3/80, so that every loop stays with the chance 2/3 in M_0 and 4/5 in M_1. Draw 250
    times from one loop. If at least 185 draws stay, answer with the values of M_1, and otherwise with those of M_0. On
    either model this errs with a chance below δ = 1/100, and both statements say that it takes over 305 draws. *)
From QVI Require Import exported.Claims exported.Proved meaning.Algorithms refutations.Numerics refutations.Batches.

Local Opaque interact.

Section Test.
  Context {S : setting} (C : chains) (z : Pair W) (Loop : loop z).

  Definition test : algorithm W := draw_until z (fun _ => False) 250.
  Definition verdict (leaving : R) : R := ite (leaving < INR 66) (4 / 5) (2 / 3).
  Definition estimate (h : run W) : table W := Q C (shared (verdict (leaves C z h))).

  Lemma within_budget P : mean (interact test P) (fun h => indicator (total (fun u => visits h u) <= 250)) = 1.
  Proof. apply one_draw_a_round. rewrite INR_IZR_INZ. apply Rle_refl. Qed.

  Lemma verdict_is_seldom_wrong p : p = 2 / 3 \/ p = 4 / 5 ->
    mean (successes (1 - p) 250) (fun k => indicator (verdict (INR k) <> p)) <= 1 / 100.
  Proof.
    assert (Verdict : forall k, verdict (INR k) = ite (k < 66)%nat (4 / 5) (2 / 3)).
    { intros k. unfold verdict. f_equal. apply propositional_extensionality. split; [apply INR_lt | apply lt_INR]. }
    intros [-> | ->].
    - replace (1 - 2 / 3) with (1 / 3) by lra. apply Rle_trans with (fewer_than (1 / 3) 250 66).
      + apply mean_mono. intros k. apply indicator_mono. rewrite Verdict. by_indicators; congruence.
      + enough (0 / 1 <= fewer_than (1 / 3) 250 66 <= 1 / 100) by lra. by_summing.
    - replace (1 - 4 / 5) with (1 / 5) by lra. apply Rle_trans with (1 - fewer_than (1 / 5) 250 66).
      + rewrite <- at_least. apply mean_mono. intros k. apply indicator_mono. rewrite Verdict.
        by_indicators; [congruence | lia].
      + enough (99 / 100 <= fewer_than (1 / 5) 250 66 <= 1 / 1) by lra. by_summing.
  Qed.

  (** The error is taken at any pair, which may depend on the run. *)
  Lemma seldom_errs p (worst : run W -> Pair W) : p = 2 / 3 \/ p = 4 / 5 ->
    Pr (interact test (M C (shared p))) (fun h => Rabs (Q C (shared p) (worst h) - estimate h (worst h)) > 3 / 80)
    <= 1 / 100.
  Proof.
    intros Member. eapply Rle_trans; [| exact (verdict_is_seldom_wrong p Member)].
    rewrite <- (batch_law C z Loop (fun _ => False) 250 p ltac:(lra) 250 0
                  (fun h => indicator (verdict (leaves C z h) <> p))); [| easy | easy | now intros h k _ <-].
    apply Pr_mono. intros h Errs Right. unfold estimate in Errs. rewrite Right, Rminus_diag_eq, Rabs_R0 in Errs; lra.
  Qed.

  Lemma mostly_accurate p (worst : run W -> Pair W) : p = 2 / 3 \/ p = 4 / 5 ->
    1 - 1 / 100 <=
    Pr (interact test (M C (shared p))) (fun h => Rabs (Q C (shared p) (worst h) - estimate h (worst h)) <= 3 / 80).
  Proof. intros Seldom%(seldom_errs p worst). rewrite Pr_above in Seldom. lra. Qed.
End Test.

Theorem refutation_theorem_2_printed_class : ~ statement_theorem_2_printed_class.
Proof.
  intros Claim.
  destruct (chains_exist (1 / 2) 30) as (S & C & _ & _ & z & Discount & Loops & Pairs & _ & Loop & _); [lra |].
  specialize (Claim W (test z) (estimate C z) 250 (1 / 100) (3 / 80) γ loop onward).
  in_notation C Discount Claim. staying (4 / 5) Claim. staying (2 / 3) Claim. rewrite Pairs, Loops in Claim.
  lapply Claim.
  - apply Rlt_not_le. numerically 4%Z.
  - easy_hypotheses C.
    all: lazymatch goal with |- _ = 1 => apply within_budget | _ => apply (mostly_accurate C z Loop); lra end.
Qed.

(** Lemma 11 assumes (16), in a form that is true: the exported eq-16-repaired. *)
Theorem refutation_lemma_11 : ~ statement_lemma_11.
Proof.
  intros Claim.
  destruct (chains_exist (1 / 2) 30) as (S & C & _ & _ & z & Discount & Loops & Pairs & _ & Loop & _); [lra |].
  specialize (Claim W (test z) (estimate C z) 250 (1 / 100) (3 / 80) γ loop onward).
  pose proof (fun A Q_T => claim_eq_16_repaired W A Q_T (12 * (1 / 100) / N) (3 / 80) γ loop onward) as Sixteen.
  in_notation C Discount Claim. staying (4 / 5) Claim. staying (2 / 3) Claim. rewrite Pairs, Loops in Claim.
  in_notation C Discount Sixteen. staying (4 / 5) Sixteen. staying (2 / 3) Sixteen. rewrite Pairs, Loops in Sixteen.
  lapply Claim; clear Claim.
  - intros [Errs | Errs]; revert Errs; apply Rle_not_lt, (seldom_errs C z Loop); lra.
  - easy_hypotheses C.
    all: lazymatch goal with
         | |- _ = 1 => apply within_budget
         | |- 250 < _ => numerically 4%Z
         | _ => intros z0 z1 A Q_T [Leads Few]; apply (Sixteen A Q_T z0 z1); clear Sixteen; easy_hypotheses C
         end.
Qed.
