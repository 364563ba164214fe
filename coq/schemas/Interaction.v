(** The schemas of kernel/axioms/interaction.py on the runs of an algorithm. *)
From QVI Require Import library.Laws.

Lemma schema_visit_count {W} (h : run W) z : integer (visits h z) /\ 0 <= visits h z.
Proof.
  unfold visits. induction h as [| round h [n IH]%natural_INR]; [apply (INR_natural 0) |].
  simpl. rewrite IH. by_indicators.
  - rewrite Rplus_comm, <- S_INR. apply INR_natural.
  - rewrite Rplus_0_l. apply INR_natural.
Qed.

(** * Sums over the draws of a run *)

Section Tallies.
  Context {W : world}.
  Implicit Types (h : run W) (z : Pair W) (f : State W -> R).

  (** The sum of f over the states that were drawn from z. *)
  Definition tally z f h : R := total (fun x => transitions h z x * f x).

  Lemma tally_nil z f : tally z f [] = 0.
  Proof. rewrite <- (@total_zero (State W)). apply total_ext. intros x. apply Rmult_0_l. Qed.

  Lemma tally_stop z f seed h : tally z f ((seed, None) :: h) = tally z f h.
  Proof. apply total_ext. intros x. unfold transitions. simpl. rewrite indicator_false by easy. ring. Qed.

  Lemma tally_draw z f seed u y h : tally z f ((seed, Some (u, y)) :: h) = indicator (z = u) * f y + tally z f h.
  Proof.
    unfold tally. rewrite <- (total_single f y), <- total_scale, <- total_add. apply total_ext. intros x.
    unfold transitions. simpl. by_indicators; congruence || ring.
  Qed.

  Lemma visits_stop z seed h : visits ((seed, None) :: h) z = visits h z.
  Proof. unfold visits. simpl. rewrite indicator_false; [ring | now intros [y Drawn]]. Qed.

  Lemma visits_draw z seed u y h : visits ((seed, Some (u, y)) :: h) z = indicator (z = u) + visits h z.
  Proof.
    unfold visits. simpl. f_equal. apply indicator_iff. split; [intros [y' Same]; congruence | intros ->; eauto].
  Qed.

  Lemma schema_transition_count h z : total (fun x => transitions h z x) = visits h z.
  Proof.
    transitivity (tally z (fun _ => 1) h); [apply total_ext; intro; ring |].
    induction h as [| [seed [[u y] |]] h IH].
    - apply tally_nil.
    - rewrite tally_draw, visits_draw, IH. ring.
    - now rewrite tally_stop, visits_stop.
  Qed.

  (** Optional stopping: what no round changes in the mean, the whole run does not change. *)
  Lemma martingale (A : algorithm W) P (X : run W -> R) :
    (forall seed h, X ((seed, None) :: h) = X h) ->
    (forall seed z h, mean (P z) (fun y => X ((seed, Some (z, y)) :: h)) = X h) ->
    mean (interact A P) X = X [].
  Proof.
    intros Stop Draw. unfold interact. generalize ([] : run W).
    induction (rounds A) as [| later IH]; intros past; [reflexivity |].
    simpl. apply mean_eq. intros [seed [z |]]; simpl; [| apply Stop].
    rewrite <- (Draw seed z). apply mean_ext. intros y. apply IH.
  Qed.

  Lemma schema_wald (A : algorithm W) P z f : mean (P z) f = 0 ->
    mean (interact A P) (fun h => rpow (tally z f h) 2) =
    mean (interact A P) (fun h => visits h z) * mean (P z) (fun x => rpow (f x) 2).
  Proof.
    intros Centred. set (variance := mean (P z) (fun x => rpow (f x) 2)).
    apply Rminus_diag_uniq. rewrite Rmult_comm, <- mean_scale, <- mean_sub, martingale.
    - rewrite tally_nil, rpow_2. unfold visits. simpl. ring.
    - intros seed h. now rewrite tally_stop, visits_stop.
    - intros seed u h. set (before := rpow (tally z f h) 2 - variance * visits h z).
      pose (change y := rpow (f y) 2 + (2 * tally z f h * f y + - variance)).
      rewrite (mean_ext _ _ (fun y => indicator (z = u) * change y + before)); unfold change.
      + rewrite mean_affine, mean_add, mean_affine. by_indicators; [subst u; rewrite Centred; fold variance |]; ring.
      + intros y. unfold before. rewrite tally_draw, visits_draw, !rpow_2. by_indicators; ring.
  Qed.
End Tallies.

(** * What a run costs, when each draw from z costs [price z] *)

Section Cost.
  Context {W : world} (price : table W).

  Definition cost (h : run W) : R := total (fun z => price z * visits h z).

  Lemma cost_nil : cost [] = 0.
  Proof. rewrite <- (@total_zero (Pair W)). apply total_ext. intros z. apply Rmult_0_r. Qed.

  Lemma cost_stop seed h : cost ((seed, None) :: h) = cost h.
  Proof. apply total_ext. intros z. now rewrite visits_stop. Qed.

  Lemma cost_draw seed z y h : cost ((seed, Some (z, y)) :: h) = price z + cost h.
  Proof.
    unfold cost. rewrite <- (total_single price z), <- total_add. apply total_ext. intros u.
    rewrite visits_draw. ring.
  Qed.

  Lemma mean_cost (runs : law (run W)) : mean runs cost = total (fun z => mean runs (fun h => visits h z) * price z).
  Proof. unfold cost. rewrite mean_total. apply total_ext. intros z. rewrite mean_scale. ring. Qed.
End Cost.

(** * Change of measure *)

(** [ratio z x] bounds the log of the likelihood ratio of a draw from above. *)
Definition dominated {W} (P P' : model W) (ratio : Pair W -> State W -> R) : Prop :=
  forall z x, mean (P z) (fun y => indicator (y = x)) <= exp (ratio z x) * mean (P' z) (fun y => indicator (y = x)).

Section ChangeOfMeasure.
  Context {W : world} (A : algorithm W) (P P' : model W) (ratio : Pair W -> State W -> R).
  Hypothesis Dominated : dominated P P' ratio.
  Let divergence := cost (fun z => mean (P z) (ratio z)).

  Lemma change_of_one_draw z g : (forall y, 0 <= g y) -> mean (P z) (fun y => exp (- ratio z y) * g y) <= mean (P' z) g.
  Proof.
    intros Signs. rewrite (mean_by_mass (P z)), (mean_by_mass (P' z)). apply total_mono. intros x.
    eapply Rle_trans.
    - apply Rmult_le_compat_l, Dominated. apply Rmult_le_pos; [apply Rlt_le, exp_pos | apply Signs].
    - right. rewrite exp_Ropp. field. apply exp_neq_0.
  Qed.

  (** By induction on the rounds, from any run so far. After the draw y, use the claim for f - ratio z y. *)
  Lemma change_of_later_rounds remaining : forall past f,
    mean (continue A P remaining past) f + (divergence past + 1) <=
    mean (continue A P remaining past) divergence + mean (continue A P' remaining past) (fun h => exp (f h)).
  Proof.
    induction remaining as [| later IH]; intros past f; simpl.
    { pose proof (exp_ineq1_le (f past)). lra. }
    rewrite <- (mean_const (choose A past) (divergence past + 1)), <- !mean_add.
    apply mean_mono. intros [seed [z |]]; simpl.
    - pose (after y := (seed, Some (z, y)) :: past).
      pose (other y := mean (continue A P' later (after y)) (fun h => exp (f h))).
      assert (Each : forall y,
        mean (continue A P later (after y)) f + (mean (P z) (ratio z) + divergence past + 1) <=
        mean (continue A P later (after y)) divergence + exp (- ratio z y) * other y + ratio z y).
      { intros y. specialize (IH (after y) (fun h => - ratio z y + f h)). cbv beta in IH.
        rewrite (mean_ext _ _ _ (fun h => exp_plus _ (f h))), mean_scale, mean_add, mean_const in IH.
        unfold other, divergence, after in *. rewrite cost_draw in IH. lra. }
      apply (mean_mono (P z)) in Each. rewrite mean_add, mean_const, !mean_add in Each.
      pose proof (change_of_one_draw z other (fun y => Rlt_le _ _ (mean_exp_pos _ _))).
      unfold other, after in *. lra.
    - unfold divergence. rewrite cost_stop. pose proof (exp_ineq1_le (f ((seed, None) :: past))). lra.
  Qed.

  Definition log_ratio (h : run W) : R := total (fun z => tally z (ratio z) h).

  Lemma log_ratio_draw seed z y h : log_ratio ((seed, Some (z, y)) :: h) = ratio z y + log_ratio h.
  Proof.
    unfold log_ratio. rewrite <- (total_single (fun u => ratio u y) z), <- total_add.
    apply total_ext. intros u. apply tally_draw.
  Qed.

  Lemma reweighted_later_rounds f remaining : (forall h, 0 <= f h) -> forall past,
    mean (continue A P remaining past) (fun h => exp (- log_ratio h) * f h) <=
    exp (- log_ratio past) * mean (continue A P' remaining past) f.
  Proof.
    intros Signs. induction remaining as [| later IH]; intros past; simpl; [lra |].
    rewrite <- mean_scale. apply mean_mono. intros [seed [z |]]; simpl.
    - eapply Rle_trans; [| apply Rmult_le_compat_l, change_of_one_draw].
      + rewrite <- mean_scale. apply mean_mono. intros y. apply (Rle_trans _ _ _ (IH _)).
        rewrite log_ratio_draw, Ropp_plus_distr, exp_plus. lra.
      + apply Rlt_le, exp_pos.
      + intros y. now apply mean_ge.
    - unfold log_ratio. rewrite (total_ext _ _ (fun z => tally_stop z (ratio z) seed past)). lra.
  Qed.
End ChangeOfMeasure.

Lemma schema_change_of_measure {W} (A : algorithm W) (P P' : model W) ratio f :
  dominated P P' ratio ->
  mean (interact A P) f <=
    total (fun z => mean (interact A P) (fun h => visits h z) * mean (P z) (ratio z))
    + mean (interact A P') (fun h => exp (f h)) - 1.
Proof.
  intros Dominated. pose proof (change_of_later_rounds A P P' ratio Dominated (rounds A) [] f) as Bound.
  rewrite cost_nil, mean_cost in Bound. unfold interact. lra.
Qed.

Lemma schema_likelihood_ratio {W} (A : algorithm W) (P P' : model W) ratio f :
  dominated P P' ratio /\ (forall h, 0 <= f h) ->
  mean (interact A P) (fun h => exp (- log_ratio ratio h) * f h) <= mean (interact A P') f.
Proof.
  intros [Dominated Signs]. apply (Rle_trans _ _ _ (reweighted_later_rounds A P P' ratio Dominated f _ Signs [])).
  unfold log_ratio, interact. rewrite (total_ext _ _ (fun z => tally_nil z (ratio z))), total_zero, Ropp_0, exp_0. lra.
Qed.
