(** Hoeffding's lemma, Chernoff's method and Bernstein's inequality, from kernel/axioms/probability.py. *)
From QVI Require Import library.Sampling library.Calculus schemas.Probability.

(** * Hoeffding's lemma *)

Lemma exp_below_chord low high x : low <= x <= high ->
  (high - low) * exp x <= (exp high - exp low) * x + (high * exp low - low * exp high).
Proof. intros Range. pose proof (exp_above_tangent x low). pose proof (exp_above_tangent x high). nra. Qed.

(** By the chord, the coin on the two ends that has the same mean is the worst case. *)
Lemma schema_hoeffding_lemma {A} (l : law A) f low high : (forall y, low <= f y /\ f y <= high) ->
  ln (mean l (fun y => exp (f y))) <= mean l f + rpow (high - low) 2 / 8.
Proof.
  intros Bounded. rewrite rpow_2. apply ln_below; [apply mean_exp_pos |].
  assert (low <= mean l f <= high) by (split; [apply mean_ge | apply mean_le]; apply Bounded).
  destruct (Req_dec low high) as [-> | Different].
  { apply mean_le. intros y. apply exp_le. specialize (Bounded y). nra. }
  destruct (fraction_of (mean l f - low) (high - low)) as (p & Range & Centre); [lra |].
  apply Rle_trans with (exp low * (1 - p + p * exp (high - low))).
  - pose proof (mean_mono l _ _ (fun y => exp_below_chord low high (f y) (Bounded y))) as Chord.
    rewrite mean_scale, mean_affine in Chord.
    replace (mean l f) with (low + p * (high - low)) in Chord by lra.
    replace (exp high) with (exp low * exp (high - low)) in Chord by (rewrite <- exp_plus; f_equal; ring).
    apply (Rmult_le_reg_l (high - low)); lra.
  - rewrite <- (exp_ln (1 - p + _)), <- exp_plus by (pose proof (exp_pos (high - low)); nra).
    apply exp_le. pose proof (coin_cumulant p (high - low) Range). lra.
Qed.

(** * Chernoff's method *)

Definition cumulant {A} (p : law A) (f : A -> R) (t : R) : R := ln (mean p (fun y => exp (t * f y))).

(** Chernoff's exponent reaches rho at every level above b. *)
Definition rate_reaches {A} (p : law A) (f : A -> R) (rho b : R) : Prop :=
  forall slack, 0 < slack -> exists t, 0 < t /\ cumulant p f t + rho <= t * (b + slack).

(** A distribution function is constant just to the right of each point, as the support is finite. *)
Lemma flat_to_the_right {A} (l : law A) X b : exists gap, 0 < gap /\
  forall d, 0 < d <= gap -> mean l (fun x => indicator (X x <= b + d)) = mean l (fun x => indicator (X x <= b)).
Proof.
  induction l as [x | p l m mixed _ Mixed (gap & Hgap & Flat) (gap' & Hgap' & Flat')] using law_induction.
  - exists (if Rle_dec (X x) b then 1 else (X x - b) / 2).
    destruct (Rle_dec (X x) b); (split; [| intros d Small; apply indicator_iff]); lra.
  - exists (Rmin gap gap'). split; [now apply Rmin_pos |]. intros d Small.
    pose proof (Rmin_l gap gap'). pose proof (Rmin_r gap gap'). rewrite !Mixed, Flat, Flat'; lra.
Qed.

Lemma exponential_markov {A} (l : law A) X s b : 0 < s ->
  1 - exp (- (s * b)) * mean l (fun x => exp (s * X x)) <= mean l (fun x => indicator (X x <= b)).
Proof.
  intros Positive. rewrite <- (mean_const l 1), <- mean_scale, <- mean_sub. apply mean_mono. intros x.
  rewrite <- exp_plus. set (u := - (s * b) + s * X x).
  pose proof (exp_pos u). pose proof (exp_ineq1_le u). by_indicators; [lra |].
  assert (0 <= u) by (unfold u; nra). lra.
Qed.

Lemma chernoff {W} (P : model W) n z f level b : integer n /\ 1 <= n -> rate_reaches (P z) f (level / n) b ->
  1 - exp (- level) <= mean (sampled P n) (fun sample => indicator (mean (sample z) f <= b)).
Proof.
  intros Count Rate.
  destruct (flat_to_the_right (sampled P n) (fun sample => mean (sample z) f) b) as (gap & Hgap & Flat).
  destruct (Rate gap Hgap) as (t & Ht & Exponent). rewrite <- (Flat gap) by lra.
  eapply Rle_trans; [| apply (exponential_markov _ _ (n * t)); nra].
  rewrite (mean_ext _ _ (fun sample => exp (n * mean (sample z) (fun y => t * f y))))
    by (intro; now rewrite mean_scale, Rmult_assoc).
  rewrite schema_independent_draws, <- exp_plus by assumption. fold (cumulant (P z) f t).
  apply Rplus_le_compat_l, Ropp_le_contravar, exp_le.
  assert (level = n * (level / n)) by (field; lra). nra.
Qed.

(** * Bernstein's inequality *)

(** For a centred variable of at most [width], the cumulant is at most t^2 variance / (2 (1 - t width / 3)). *)
Lemma bernstein_cumulant {A} (p : law A) f width t : 0 < t -> 0 < 1 - t * width / 3 ->
  mean p f = 0 -> (forall y, f y <= width) ->
  (1 - t * width / 3) * cumulant p f t <= t * t / 2 * mean p (fun y => f y * f y).
Proof.
  intros Ht Room Centred Bounded.
  assert (Log : cumulant p f t <= mean p (fun y => exp (t * f y) - 1 - t * f y)).
  { rewrite !mean_sub, mean_const, mean_scale, Centred. apply ln_below; [apply mean_exp_pos |].
    eapply Rle_trans; [| apply exp_ineq1_le]. lra. }
  eapply Rle_trans; [apply Rmult_le_compat_l, Log; lra |].
  rewrite <- !mean_scale. apply mean_mono. intros y.
  pose proof (exp_remainder (t * f y)). pose proof (exp_ineq1_le (t * f y)).
  assert (t * f y <= t * width) by (specialize (Bounded y); nra). nra.
Qed.

Lemma bernstein_rate {A} (p : law A) f width rho : 0 < rho -> 0 <= width ->
  mean p f = 0 -> (forall y, f y <= width) ->
  rate_reaches p f rho (sqrt (2 * mean p (fun y => f y * f y) * rho) + width * rho / 3).
Proof.
  intros Hrho Hwidth Centred Bounded slack Hslack. set (variance := mean p (fun y => f y * f y)).
  assert (0 <= variance) by (apply mean_ge; intro; nra).
  pose proof (sqrt_pos (2 * variance * rho)). pose proof (sqrt_sqrt (2 * variance * rho) ltac:(nra)).
  pose (s := sqrt (2 * variance * rho) + slack).
  assert (0 < s /\ 2 * variance * rho <= s * s) as [Hs Spread] by (unfold s; nra).
  destruct (positive_quotient rho (s / 2 + width * rho / 3)) as (t & Ht & Tuned); [nra .. |].
  exists t. split; [assumption |].
  enough (cumulant p f t <= t * s / 2) by (unfold s in *; lra).
  assert (Balance : rho * (1 - t * width / 3) = t * s / 2) by lra.
  assert (0 < t * s) by nra. assert (Room : 0 < 1 - t * width / 3) by nra.
  pose proof (bernstein_cumulant p f width t Ht Room Centred Bounded) as Bound. fold variance in Bound.
  apply (Rmult_le_compat_l rho) in Bound; [| lra]. rewrite <- Rmult_assoc, Balance in Bound.
  apply (Rmult_le_compat_l (t * t)) in Spread; [| nra].
  apply (Rmult_le_reg_l (t * s / 2)); lra.
Qed.

Lemma schema_bernstein {W} (P : model W) n z f width level :
  let centre := mean (P z) f in
  let variance := mean (P z) (fun y => rpow (f y - centre) 2) in
  integer n /\ 1 <= n /\ 0 < level /\ (forall y, - width <= f y - centre /\ f y - centre <= width) ->
  1 - exp (- level) <= mean (sampled P n) (fun sample =>
    indicator (mean (sample z) f - centre <= rpow (2 * variance * level / n) (1 / 2) + width * level / (3 * n))).
Proof.
  intros centre variance (Whole & Positive & Hlevel & Bounded).
  eapply Rle_trans.
  - apply (chernoff P n z (fun y => f y - centre)), (bernstein_rate _ _ width).
    + now split.
    + apply Rdiv_lt_0_compat; lra.
    + specialize (Bounded (some_state W)). lra.
    + rewrite mean_sub, mean_const. unfold centre. ring.
    + apply Bounded.
  - apply mean_mono. intros sample. right. do 2 f_equal.
    + now rewrite mean_sub, mean_const.
    + rewrite rpow_half, (mean_ext _ _ (fun y => rpow (f y - centre) 2)) by (intro; now rewrite rpow_2).
      fold variance. f_equal; [f_equal |]; field; lra.
Qed.
