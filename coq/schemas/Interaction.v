(** The schemas of kernel/axioms/interaction.py on the runs of an algorithm. *)
From QVI Require Import library.Laws.

Lemma schema_visit_count {W} (h : run W) z : integer (visits h z) /\ 0 <= visits h z.
Proof.
  unfold visits. induction h as [| round h [n IH]%natural_INR]; [apply (INR_natural 0) |].
  simpl. rewrite IH. by_indicators.
  - rewrite Rplus_comm, <- S_INR. apply INR_natural.
  - rewrite Rplus_0_l. apply INR_natural.
Qed.

(** * What a run costs, when each draw from z costs [price z] *)

Section Cost.
  Context {W : world} (price : table W).

  Definition cost (h : run W) : R := total (fun z => price z * visits h z).

  Lemma cost_nil : cost [] = 0.
  Proof. rewrite <- (@total_zero (Pair W)). apply total_ext. intros z. apply Rmult_0_r. Qed.

  Lemma cost_stop seed h : cost ((seed, None) :: h) = cost h.
  Proof.
    apply total_ext. intros z. unfold visits. simpl. rewrite indicator_false; [ring | now intros [y Drawn]].
  Qed.

  Lemma cost_draw seed z y h : cost ((seed, Some (z, y)) :: h) = price z + cost h.
  Proof.
    unfold cost. rewrite <- (total_single price z), <- total_add. apply total_ext. intros u.
    unfold visits. simpl. rewrite (indicator_iff _ (u = z)); [ring |].
    split; [intros [y' Same]; congruence | intros ->; eauto].
  Qed.

  Lemma mean_cost (runs : law (run W)) : mean runs cost = total (fun z => mean runs (fun h => visits h z) * price z).
  Proof. unfold cost. rewrite mean_total. apply total_ext. intros z. rewrite mean_scale. ring. Qed.
End Cost.

(** * Change of measure *)

Section ChangeOfMeasure.
  Context {W : world} (A : algorithm W) (P P' : model W) (ratio : Pair W -> State W -> R).
  Hypothesis Dominated : forall z x,
    mean (P z) (fun y => indicator (y = x)) <= exp (ratio z x) * mean (P' z) (fun y => indicator (y = x)).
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
End ChangeOfMeasure.

Lemma schema_change_of_measure {W} (A : algorithm W) (P P' : model W) ratio f :
  (forall z x, mean (P z) (fun y => indicator (y = x)) <= exp (ratio z x) * mean (P' z) (fun y => indicator (y = x))) ->
  mean (interact A P) f <=
    total (fun z => mean (interact A P) (fun h => visits h z) * mean (P z) (ratio z))
    + mean (interact A P') (fun h => exp (f h)) - 1.
Proof.
  intros Dominated. pose proof (change_of_later_rounds A P P' ratio Dominated (rounds A) [] f) as Bound.
  rewrite cost_nil, mean_cost in Bound. unfold interact. lra.
Qed.
