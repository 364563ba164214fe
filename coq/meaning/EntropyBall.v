(** The kernel never writes out a divergence. Its ball [near] is that of Kullback and Leibler all the same. *)
From QVI Require Import library.Setting.

Section Ball.
  Context {A : Type} `{Finite A} (p q : law A) (ρ : R).

  Let log_density x := ln (mass q x / mass p x).

  Lemma mean_with_masses (l : law A) f : mean l f = total (fun x => mass l x * f x).
  Proof. rewrite mean_by_mass. apply total_ext. intros x. apply Rmult_comm. Qed.

  Lemma density_times_mass x : mass q x <> 0 -> (mass p x = 0 -> mass q x = 0) ->
    mass p x * exp (log_density x) = mass q x.
  Proof.
    intros Charged Continuous. pose proof (mass_nonnegative p x). pose proof (mass_nonnegative q x).
    unfold log_density. rewrite exp_ln; [field | apply Rdiv_lt_0_compat]; lra.
  Qed.

  (** Test the ball against a tall spike at x. *)
  Lemma near_is_absolutely_continuous x : near p ρ q -> mass p x = 0 -> mass q x = 0.
  Proof.
    intros Near Null. apply NNPP. intros Charged. pose (height := (ρ + 1) / mass q x).
    specialize (Near (fun y => height * indicator (y = x))). rewrite mean_scale in Near.
    rewrite (mean_ext p _ (fun y => (exp height - 1) * indicator (y = x) + 1)), mean_affine in Near.
    - change (height * mass q x <= ln ((exp height - 1) * mass p x + 1) + ρ) in Near.
      rewrite Null, Rmult_0_r, Rplus_0_l, ln_1 in Near.
      assert (height * mass q x = ρ + 1) by (unfold height; now field). lra.
    - intros y. by_indicators; rewrite ?Rmult_1_r, ?Rmult_0_r, ?exp_0; ring.
  Qed.

  (** Test it against the log of the density, cut off far below where q has no mass. *)
  Lemma near_bounds_divergence : near p ρ q -> mean q log_density <= ρ.
  Proof.
    intros Near. apply le_epsilon. intros slack Positive.
    pose (test x := ite (mass q x = 0) (ln slack) (log_density x)).
    assert (Same : mean q log_density = mean q test).
    { rewrite !mean_with_masses. apply total_ext. intros x. unfold test. by_indicators; [nra | reflexivity]. }
    assert (Small : mean p (fun x => exp (test x)) <= mean q (fun _ => 1) + mean p (fun _ => slack)).
    { rewrite !mean_with_masses, <- total_add. apply total_mono. intros x.
      pose proof (mass_nonnegative p x). unfold test. by_indicators.
      - rewrite exp_ln; lra.
      - rewrite density_times_mass by auto using near_is_absolutely_continuous. nra. }
    rewrite !mean_const in Small. pose proof (exp_ineq1_le slack). specialize (Near test).
    assert (ln (mean p (fun x => exp (test x))) <= slack) by (apply ln_below; [apply mean_exp_pos | lra]). lra.
  Qed.

  (** The inequality of Donsker and Varadhan. *)
  Lemma variational_bound g : (forall x, mass p x = 0 -> mass q x = 0) ->
    mean q g <= ln (mean p (fun y => exp (g y))) + mean q log_density.
  Proof.
    intros Continuous. pose proof (jensen_exp q (fun y => g y - log_density y)) as Jensen. rewrite mean_sub in Jensen.
    enough (ln (mean q (fun y => exp (g y - log_density y))) <= ln (mean p (fun y => exp (g y)))) by lra.
    apply ln_mono; [apply mean_exp_pos |]. rewrite !mean_with_masses. apply total_mono. intros x.
    destruct (Req_dec (mass q x) 0) as [-> | Charged].
    - pose proof (mass_nonnegative p x). pose proof (exp_pos (g x)). nra.
    - rewrite <- (density_times_mass x Charged (Continuous x)), Rmult_assoc, <- exp_plus, Rplus_minus. lra.
  Qed.

  Theorem near_is_the_entropy_ball : near p ρ q <-> KL_at_most ρ q p.
  Proof.
    unfold KL_at_most. rewrite <- mean_with_masses. fold log_density. split.
    - auto using near_is_absolutely_continuous, near_bounds_divergence.
    - intros [Continuous Small] g. pose proof (variational_bound g Continuous). lra.
  Qed.
End Ball.
