(** The values are what the paper says they are.

    Definitions.v fixes [optimal], [discounted] and [second_moment] by equations. Here they are recovered from
    trajectories: Q* is the best value of any policy, even one that is random and remembers the past, and the two
    moments are the limits of those of the truncated return. So Lemma 5 is about the variance of the return. *)
From QVI Require Import library.FixedPoints.

Section Trajectories.
  Context {W : world} (P : model W) (r : table W) (gamma : R).

  (** A general policy draws the next pair from the pairs so far, latest first, and the present state. *)
  Definition strategy : Type := list (Pair W) -> State W -> law (Pair W).
  Definition admissible (s : strategy) : Prop := forall past x, mean (s past x) (fun z => indicator (state z = x)) = 1.
  Definition stationary (pi : policy W) : strategy := fun _ x => point (pi x).

  (** The law of the first t pairs, from z on. *)
  Fixpoint trajectory (s : strategy) (t : nat) (past : list (Pair W)) (z : Pair W) : law (list (Pair W)) :=
    match t with
    | O => point []
    | S later =>
        draw y <- P z ;; draw z' <- s (z :: past) y ;;
        draw rest <- trajectory s later (z :: past) z' ;; point (z :: rest)
    end.

  (** r(Z_0) + gamma r(Z_1) + gamma^2 r(Z_2) + ... *)
  Definition return_of (path : list (Pair W)) : R := fold_right (fun z rest => r z + gamma * rest) 0 path.

  Definition truncated s t past z : R := mean (trajectory s t past z) return_of.
  Definition truncated_square s t past z : R := mean (trajectory s t past z) (fun path => return_of path ^ 2).
  Definition has_value (s : strategy) (z : Pair W) (value : R) : Prop := Un_cv (fun t => truncated s t [] z) value.

  Hypothesis Discount : 0 <= gamma < 1.

  (** * The first step of a trajectory *)

  Let ahead (s : strategy) past z (Q : table W) := mean (P z) (fun y => mean (s (z :: past) y) Q).

  Lemma truncated_S s t past z : truncated s (S t) past z = r z + gamma * ahead s past z (truncated s t (z :: past)).
  Proof.
    unfold ahead, truncated. rewrite Rplus_comm, <- mean_affine. simpl. apply mean_ext. intros y.
    rewrite <- mean_affine. apply mean_ext. intros z'.
    rewrite <- mean_affine. apply mean_ext. intros rest. ring.
  Qed.

  Lemma truncated_square_S pi t past z :
    truncated_square (stationary pi) (S t) past z =
    r z * r z + 2 * gamma * r z * mean (P z) (fun y => truncated (stationary pi) t (z :: past) (pi y))
    + gamma * gamma * mean (P z) (fun y => truncated_square (stationary pi) t (z :: past) (pi y)).
  Proof.
    unfold truncated, truncated_square. rewrite (Rplus_comm (r z * r z)), <- mean_affine, <- mean_scale, <- mean_add.
    simpl. apply mean_ext. intros y.
    rewrite <- mean_affine, <- mean_scale, <- mean_add. apply mean_ext. intros rest. ring.
  Qed.

  (** * Geometric errors vanish *)

  Lemma geometric_limit u limit B : (forall t, - (gamma ^ t * B) <= u t - limit <= gamma ^ t * B) -> Un_cv u limit.
  Proof.
    intros Close epsilon Positive. pose proof (Rabs_pos B). pose proof (Rle_abs B).
    destruct (positive_quotient epsilon (Rabs B + 1)) as (small & Hsmall & ->); [lra .. |].
    destruct (pow_lt_1_zero gamma ltac:(rewrite Rabs_pos_eq; lra) small Hsmall) as [start Vanishes].
    exists start. intros t Late%Vanishes. pose proof (pow_le gamma t (proj1 Discount)).
    rewrite Rabs_pos_eq in Late by assumption.
    apply Rle_lt_trans with (gamma ^ t * B); [apply abs_le_iff, Close | nra].
  Qed.

  Lemma means_close {A} (l : law A) f g e : (forall y, - e <= f y - g y <= e) -> - e <= mean l f - mean l g <= e.
  Proof. intros Close. rewrite <- mean_sub. split; [apply mean_ge | apply mean_le]; apply Close. Qed.

  (** * The two moments of the return *)

  Lemma first_moment_error pi : exists B, forall t past z,
    - (gamma ^ t * B) <= truncated (stationary pi) t past z - discounted P pi r gamma z <= gamma ^ t * B.
  Proof.
    destruct (bounded (discounted P pi r gamma) (some_pair W)) as [B Bounded]. exists B.
    induction t as [| t IH]; intros past z.
    - specialize (Bounded z). unfold truncated. simpl. lra.
    - rewrite truncated_S, discounted_solves by assumption. unfold ahead, backup. simpl.
      pose proof (means_close (P z) _ _ _ (fun y => IH (z :: past) (pi y))). nra.
  Qed.

  Lemma second_moment_error pi : exists K, forall t past z,
    - (gamma ^ t * K) <= truncated_square (stationary pi) t past z - second_moment P pi r gamma z <= gamma ^ t * K.
  Proof.
    destruct (first_moment_error pi) as [B First], (bounded r (some_pair W)) as [b Rewards].
    destruct (bounded (second_moment P pi r gamma) (some_pair W)) as [M Bounded].
    assert (exists K, M <= K /\ 2 * b * B <= K * (1 - gamma)) as (K & Large & Room).
    { exists (Rmax M (2 * b * B / (1 - gamma))). split; [apply Rmax_l |].
      eapply Rle_trans; [| apply Rmult_le_compat_r, Rmax_r; lra]. right. field. lra. }
    exists K. induction t as [| t IH]; intros past z.
    - specialize (Bounded z). unfold truncated_square. simpl. lra.
    - pose proof (means_close (P z) _ _ _ (fun y => First t (z :: past) (pi y))) as FirstAhead.
      pose proof (means_close (P z) _ _ _ (fun y => IH (z :: past) (pi y))) as SecondAhead.
      rewrite truncated_square_S. unfold second_moment in *. rewrite discounted_solves by nra. unfold backup.
      set (first := mean (P z) _ - _) in FirstAhead. set (second := mean (P z) _ - _) in SecondAhead.
      replace (_ + _ - _) with (gamma * (2 * (r z * first) + gamma * second)) by (unfold first, second; ring).
      assert (- (b * (gamma ^ t * B)) <= r z * first <= b * (gamma ^ t * B)) by (specialize (Rewards z); nra).
      apply (Rmult_le_compat_l _ _ _ (pow_le gamma t (proj1 Discount))) in Room.
      assert (- (gamma ^ t * K) <= 2 * (r z * first) + gamma * second <= gamma ^ t * K) by nra.
      simpl. nra.
  Qed.

  Theorem discounted_is_the_mean_return pi z : has_value (stationary pi) z (discounted P pi r gamma z).
  Proof. destruct (first_moment_error pi) as [B Close]. now apply (geometric_limit _ _ B). Qed.

  Theorem second_moment_is_the_mean_square_return pi z :
    Un_cv (fun t => truncated_square (stationary pi) t [] z) (second_moment P pi r gamma z).
  Proof. destruct (second_moment_error pi) as [K Close]. now apply (geometric_limit _ _ K). Qed.

  (** The quantity of Lemma 5 is the limit of the variance of the truncated return. *)
  Theorem variance_of_the_return pi z :
    let variance t :=
      mean (trajectory (stationary pi) t [] z) (fun path => (return_of path - truncated (stationary pi) t [] z) ^ 2) in
    Un_cv variance (second_moment P pi r gamma z - discounted P pi r gamma z ^ 2).
  Proof.
    pose proof (discounted_is_the_mean_return pi z) as First.
    intros variance. rewrite <- Rsqr_pow2.
    eapply Un_cv_ext, CV_minus; [| apply second_moment_is_the_mean_square_return | apply CV_mult; apply First].
    intros t. unfold variance. cbv beta. set (centre := truncated _ t [] z).
    rewrite (mean_ext _ _ (fun path => return_of path ^ 2 + (- 2 * centre * return_of path + centre * centre)))
      by (intro; ring).
    rewrite mean_add, mean_affine. unfold truncated_square, centre, truncated. ring.
  Qed.

  (** * The optimal values *)

  Theorem optimal_is_the_only_solution Q :
    (forall z, Q z = r z + gamma * mean (P z) (fun y => Q (greedy Q y))) <-> (forall z, Q z = optimal P r gamma z).
  Proof.
    split; [now apply optimal_unique |].
    intros ->%functional_extensionality z. now apply optimal_solves.
  Qed.

  Theorem greedy_is_a_best_action (Q : table W) x :
    state (greedy Q x) = x /\ forall z, state z = x -> Q z <= Q (greedy Q x).
  Proof. apply greedy_spec. Qed.

  (** [discounted] is the resolvent (I - gamma P^pi)^-1 r. *)
  Theorem discounted_is_the_only_solution pi Q :
    (forall z, Q z = r z + gamma * mean (P z) (fun y => Q (pi y))) <-> (forall z, Q z = discounted P pi r gamma z).
  Proof.
    split; [now apply discounted_unique |].
    intros ->%functional_extensionality z. now apply discounted_solves.
  Qed.

  Lemma admissible_below_greedy s past x (Q : table W) : admissible s -> mean (s past x) Q <= Q (greedy Q x).
  Proof. intros Admissible. apply (mean_le_surely _ _ _ _ (Admissible past x)), greedy_spec. Qed.

  (** Charge the truncated return B for what it leaves out. It then grows with t, and stays below Q*. *)
  Lemma pessimistic_return s B : admissible s ->
    (forall z, - B <= optimal P r gamma z /\ - B <= r z - gamma * B) -> forall t past z,
    truncated s t past z - gamma ^ t * B <= truncated s (S t) past z - gamma ^ S t * B /\
    truncated s t past z - gamma ^ t * B <= optimal P r gamma z.
  Proof.
    intros Admissible Large. induction t as [| t IH]; intros past z.
    - specialize (Large z). rewrite truncated_S. unfold ahead, truncated. simpl.
      rewrite (mean_eq (P z) _ 0) by (intro; apply mean_const). lra.
    - assert (Shift : forall Q Q' c, (forall u, Q u <= Q' u + c) -> ahead s past z Q <= ahead s past z Q' + c).
      { intros Q Q' c Below. unfold ahead. rewrite <- (mean_const (P z) c), <- mean_add. apply mean_mono. intros y.
        rewrite <- (mean_const (s (z :: past) y) c), <- mean_add. now apply mean_mono. }
      rewrite (truncated_S s (S t)), (truncated_S s t), optimal_solves by assumption. split.
      + assert (ahead s past z (truncated s t (z :: past)) <=
                ahead s past z (truncated s (S t) (z :: past)) + (gamma ^ t * B - gamma ^ S t * B)).
        { apply Shift. intros u. specialize (IH (z :: past) u). lra. }
        simpl pow in *. nra.
      + assert (ahead s past z (truncated s t (z :: past)) <= ahead s past z (optimal P r gamma) + gamma ^ t * B).
        { apply Shift. intros u. specialize (IH (z :: past) u). lra. }
        pose proof (fun y => admissible_below_greedy s (z :: past) y (optimal P r gamma) Admissible) as Greedy.
        apply (mean_mono (P z)) in Greedy.
        unfold bellman, backup, ahead in *. simpl pow. nra.
  Qed.

  Theorem no_policy_beats_optimal s z : admissible s ->
    exists value, has_value s z value /\ value <= optimal P r gamma z.
  Proof.
    intros Admissible.
    assert (exists B, forall u, - B <= optimal P r gamma u /\ - B <= r u - gamma * B) as [B Large].
    { destruct (bounded (optimal P r gamma) z) as [M Values], (bounded r z) as [b Rewards].
      exists (Rmax M (b / (1 - gamma))). intros u. specialize (Values u). specialize (Rewards u).
      pose proof (Rmax_l M (b / (1 - gamma))). pose proof (Rmax_r M (b / (1 - gamma))).
      assert (b = b / (1 - gamma) * (1 - gamma)) by (field; lra). nra. }
    pose (charged t := truncated s t [] z - gamma ^ t * B).
    pose proof (fun t => pessimistic_return s B Admissible Large t [] z) as Charged.
    destruct (growing_cv charged) as [value Converges].
    - intros t. apply Charged.
    - exists (optimal P r gamma z). intros v [t ->]. apply Charged.
    - exists value. split.
      + rewrite <- (Rplus_0_r value). apply (Un_cv_ext (fun t => charged t + gamma ^ t * B)).
        * intros t. unfold charged. ring.
        * apply CV_plus, (geometric_limit _ _ (Rabs B)); [assumption |]. intros t.
          pose proof (pow_le gamma t (proj1 Discount)). pose proof (proj1 (abs_le_iff B _) (Rle_refl _)). nra.
      + apply (@Rle_cv_lim charged (fun _ => optimal P r gamma z)); [apply Charged | assumption |].
        apply (geometric_limit _ _ 0). intros t. lra.
  Qed.

  Theorem greedy_policy_attains_optimal z :
    let best := stationary (greedy (optimal P r gamma)) in admissible best /\ has_value best z (optimal P r gamma z).
  Proof.
    split.
    - intros past x. apply indicator_true, greedy_spec.
    - rewrite (discounted_unique P (greedy (optimal P r gamma)) r gamma (optimal P r gamma) Discount).
      + apply discounted_is_the_mean_return.
      + intros u. now apply optimal_solves.
  Qed.
End Trajectories.
