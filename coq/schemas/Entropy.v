(** The schemas of kernel/axioms/entropy.py.

    All three follow from one duality: some law q within divergence rho of p has a mean of f beyond which Chernoff's
    exponent reaches rho. For small rho it is a tilt of p. For large rho it is p, given that f is largest. *)
From Coquelicot Require Import Hierarchy Derive AutoDerive.
From QVI Require Import library.Laws schemas.Concentration.

(** The largest value that f takes with positive probability. *)
Lemma essential_maximum {A} (l : law A) f : exists top,
  0 < mean l (fun y => indicator (f y = top)) /\
  forall g h, (forall y, f y <= top -> g y <= h y) -> mean l g <= mean l h.
Proof.
  induction l as [x | p l m mixed Range Mixed (a & Ha & Below_a) (b & Hb & Below_b)] using law_induction.
  - exists (f x). simpl. rewrite indicator_true by reflexivity. split; [lra |]. intros g h Below. apply Below. lra.
  - assert (0 <= mean l (fun y => indicator (f y = b))) by (apply mean_ge; intro; apply indicator_range).
    assert (0 <= mean m (fun y => indicator (f y = a))) by (apply mean_ge; intro; apply indicator_range).
    assert (0 < p /\ (p = 1 \/ b <= a) \/ p < 1 /\ (p = 0 \/ a <= b)) as [[Hp Cases] | [Hp Cases]] by lra.
    + exists a. split; [rewrite Mixed; nra |]. intros g h Below. rewrite !Mixed.
      pose proof (Below_a g h Below). destruct Cases as [-> | Order]; [lra |].
      assert (mean m g <= mean m h) by (apply Below_b; intros; apply Below; lra). nra.
    + exists b. split; [rewrite Mixed; nra |]. intros g h Below. rewrite !Mixed.
      pose proof (Below_b g h Below). destruct Cases as [-> | Order]; [lra |].
      assert (mean l g <= mean l h) by (apply Below_a; intros; apply Below; lra). nra.
Qed.

Lemma mean_derivable {A} (l : law A) (h : R -> A -> R) t :
  (forall y, ex_derive (fun t => h t y) t) -> ex_derive (fun t => mean l (h t)) t.
Proof.
  intros Derivable. destruct l as [E Mixture]. simpl. induction Mixture as [| p E F]; [apply Derivable |].
  apply (ex_derive_plus (fun t => p * E (h t)) (fun t => (1 - p) * F (h t))); now apply ex_derive_scal.
Qed.

Lemma exp_decay u depth : 0 < depth -> u <= - depth -> exp u * (1 - u) * depth <= 4.
Proof.
  intros Positive Deep. pose proof (exp_pos u). pose proof (exp_ineq1_le (- u / 2)).
  assert (exp u * (exp (- u / 2) * exp (- u / 2)) = 1) by (rewrite <- !exp_plus, <- exp_0; f_equal; lra).
  assert ((1 - u) * depth <= 4 * (exp (- u / 2) * exp (- u / 2))) by nra. nra.
Qed.

Section Duality.
  Context {A : Type} `{Finite A} (p : law A) (f : A -> R).

  Definition dual (rho : R) (q : law A) : Prop := near p rho q /\ rate_reaches p f rho (mean q f).

  (** At rho = 0 take p itself; Hoeffding's lemma bounds the cumulant for small t. *)
  Lemma dual_at_zero (a : A) : dual 0 p.
  Proof.
    split; [intros g; pose proof (jensen_exp p g); lra |]. intros slack Hslack.
    destruct (bounded f a) as [b Bounded].
    destruct (positive_quotient slack (b * b + 1)) as (t & Ht & ->); [nra .. |].
    exists t. split; [assumption |]. rewrite Rplus_0_r. eapply Rle_trans.
    - apply (schema_hoeffding_lemma p _ (- (t * b)) (t * b)). intros y. specialize (Bounded y). nra.
    - rewrite mean_scale, rpow_2. nra.
  Qed.

  Variable top : R.
  Let mass := mean p (fun y => indicator (f y = top)).
  Hypothesis Attained : 0 < mass.
  Hypothesis Essential : forall g h, (forall y, f y <= top -> g y <= h y) -> mean p g <= mean p h.

  Lemma dual_by_conditioning rho : 0 < rho -> - ln mass <= rho -> exists q, dual rho q.
  Proof.
    intros Hrho Large.
    destruct (reweight p (fun y => indicator (f y = top))) as [q Density]; [intro; apply indicator_range |].
    fold mass in Density. exists q. split.
    - intros g. pose proof (jensen_exp q g). pose proof (mean_exp_pos q g).
      enough (ln mass + ln (mean q (fun y => exp (g y))) <= ln (mean p (fun y => exp (g y)))) by lra.
      rewrite <- ln_mult by assumption. apply ln_mono; [nra |].
      rewrite <- Density. apply mean_mono. intros y. pose proof (exp_pos (g y)). by_indicators; lra.
    - assert (mean q f = top) as ->.
      { apply (Rmult_eq_reg_l mass); [| lra]. rewrite <- Density, Rmult_comm. unfold mass.
        rewrite <- mean_scale. apply mean_ext. intros y. by_indicators; lra. }
      intros slack Hslack. destruct (positive_quotient rho slack Hrho Hslack) as (t & Ht & ->).
      exists t. split; [assumption |]. enough (cumulant p f t <= t * top) by lra.
      apply ln_below; [apply mean_exp_pos |]. rewrite <- (mean_const p (exp (t * top))).
      apply Essential. intros y Below. apply exp_le. nra.
  Qed.

  (** The tilt of p by t has the density exp (t (f - top)) / partition t, and this divergence from p. *)
  Let partition t := mean p (fun y => exp (t * (f y - top))).
  Let energy t := mean p (fun y => exp (t * (f y - top)) * (t * (f y - top))).
  Let divergence t := energy t / partition t - ln (partition t).

  Lemma divergence_continuous rho : continuity (fun t => divergence t - rho).
  Proof.
    intros t. apply derivable_continuous_pt, ex_derive_Reals_0.
    assert (ex_derive partition t) by (apply mean_derivable; intro; now auto_derive).
    assert (ex_derive energy t) by (apply mean_derivable; intro; now auto_derive).
    assert (0 < partition t) by apply mean_exp_pos.
    unfold divergence. clearbody partition energy. auto_derive. repeat split; assumption || lra.
  Qed.

  Lemma divergence_at_zero : divergence 0 = 0.
  Proof.
    unfold divergence, energy, partition.
    rewrite (mean_eq p _ 0), (mean_eq p _ 1), ln_1; intros; rewrite ?Rmult_0_l, ?exp_0; lra.
  Qed.

  Lemma gap_below_top : exists gap, 0 < gap /\ forall y, f y < top -> f y <= top - gap.
  Proof.
    destruct (classic (exists y, f y < top)) as [[y Lower] | None].
    - destruct (maximum_within (fun y => f y < top) f y Lower) as (second & Hsecond & Largest).
      exists (top - f second). split; [lra |]. intros u Hu%Largest. lra.
    - exists 1. split; [lra |]. intros y Lower. exfalso. eauto.
  Qed.

  Lemma steep_tilt slack : 0 < slack -> exists t, 0 < t /\ partition t - energy t <= mass + slack.
  Proof.
    intros Hslack. destruct gap_below_top as (gap & Hgap & Gap).
    destruct (positive_quotient 4 (gap * slack)) as (t & Ht & Tuned); [nra .. |].
    exists t. split; [assumption |]. unfold partition, energy, mass.
    rewrite <- (mean_const p slack), <- mean_sub, <- mean_add. apply Essential. intros y [Lower | Top].
    - rewrite indicator_false by lra. specialize (Gap y Lower). assert (0 < t * gap) by nra.
      pose proof (exp_decay (t * (f y - top)) (t * gap) ltac:(assumption) ltac:(nra)).
      apply (Rmult_le_reg_r (t * gap)); lra.
    - rewrite indicator_true, Top, Rminus_diag_eq with (r1 := top), Rmult_0_r, exp_0 by trivial. lra.
  Qed.

  (** The divergence of steep tilts approaches - ln mass. *)
  Lemma divergence_exceeds rho : rho < - ln mass -> exists t, 0 < t /\ rho < divergence t.
  Proof.
    intros Small. destruct (steep_tilt (mass * (- ln mass - rho) / 2)) as (t & Ht & Close); [nra |].
    exists t. split; [assumption |].
    assert (mass <= partition t).
    { apply mean_mono. intros y. by_indicators; [| apply Rlt_le, exp_pos].
      pose proof (exp_ineq1_le (t * (f y - top))). nra. }
    assert (energy t <= 0).
    { rewrite <- (mean_const p 0). apply Essential. intros y Below.
      pose proof (exp_pos (t * (f y - top))). assert (t * (f y - top) <= 0) by nra. nra. }
    pose proof (exp_above_tangent (ln mass) (ln (partition t))) as Tangent. rewrite !exp_ln in Tangent by lra.
    assert (energy t = partition t * (energy t / partition t)) by (field; lra).
    unfold divergence. set (ratio := energy t / partition t) in *.
    assert (ratio <= 0) by nra. assert (energy t <= mass * ratio) by nra. nra.
  Qed.

  Lemma dual_by_tilting t : 0 < t -> exists q, dual (divergence t) q.
  Proof.
    intros Ht. assert (0 < partition t) by apply mean_exp_pos.
    destruct (reweight p (fun y => exp (t * (f y - top)))) as [q Density]; [intro; apply Rlt_le, exp_pos |].
    fold (partition t) in Density.
    assert (divergence t = t * (mean q f - top) - ln (partition t)) as ->.
    { unfold divergence, energy. rewrite Density, mean_scale, mean_sub, mean_const. field. lra. }
    exists q. split.
    - intros g. pose (shifted y := g y - t * (f y - top)).
      rewrite (mean_ext p _ (fun y => exp (t * (f y - top)) * exp (shifted y)))
        by (intro; rewrite <- exp_plus; f_equal; unfold shifted; ring).
      rewrite Density, ln_mult by (assumption || apply mean_exp_pos).
      pose proof (jensen_exp q shifted) as Jensen. unfold shifted at 1 in Jensen.
      rewrite mean_sub, mean_scale, mean_sub, mean_const in Jensen. lra.
    - intros slack Hslack. exists t. split; [assumption |]. unfold cumulant.
      rewrite (mean_ext p _ (fun y => exp (t * top) * exp (t * (f y - top))))
        by (intro; rewrite <- exp_plus; f_equal; ring).
      rewrite mean_scale. fold (partition t). rewrite ln_mult, ln_exp by (assumption || apply exp_pos). nra.
  Qed.

  Lemma dual_when_positive rho : 0 < rho -> exists q, dual rho q.
  Proof.
    intros Hrho. destruct (Rle_lt_dec (- ln mass) rho) as [Large | Small]; [now apply dual_by_conditioning |].
    destruct (divergence_exceeds rho Small) as (steep & Hsteep & Exceeds). pose proof divergence_at_zero.
    destruct (IVT _ 0 steep (divergence_continuous rho) Hsteep) as (t & [[Ht | <-] _] & Hits); try lra.
    replace rho with (divergence t) by lra. now apply dual_by_tilting.
  Qed.
End Duality.

Lemma duality {W} (p : law (State W)) f rho : 0 <= rho -> exists q, dual p f rho q.
Proof.
  intros [Positive | <-].
  - destruct (essential_maximum p f) as (top & Attained & Essential). now apply (dual_when_positive p f top).
  - exists p. apply dual_at_zero, some_state.
Qed.

Lemma extremal_spec {W} (p : law (State W)) f rho : 0 <= rho ->
  near p rho (extremal p f rho) /\ forall other, near p rho other -> mean other f <= mean (extremal p f rho) f.
Proof.
  intros Hrho. unfold extremal. apply epsilon_spec.
  destruct (duality p f rho Hrho) as (q & Near & Rate). exists q. split; [assumption |].
  intros other OtherNear. apply le_epsilon. intros slack Hslack.
  destruct (Rate slack Hslack) as (t & Ht & Exponent). specialize (OtherNear (fun y => t * f y)).
  rewrite mean_scale in OtherNear. unfold cumulant in Exponent. cbv beta in OtherNear. nra.
Qed.

Lemma schema_extremal_is_best {W} (p : law (State W)) f g rho : 0 <= rho ->
  mean (extremal p g rho) f <= mean (extremal p f rho) f.
Proof. intros Hrho. now apply extremal_spec, extremal_spec. Qed.

Lemma schema_extremal_is_near {W} (p : law (State W)) f g rho : 0 <= rho ->
  mean (extremal p f rho) g <= ln (mean p (fun y => exp (g y))) + rho.
Proof. intros Hrho. apply (proj1 (extremal_spec p f rho Hrho)). Qed.

Lemma schema_chernoff_kl {W} (P : model W) n z f level : integer n /\ 1 <= n /\ 0 < level ->
  1 - exp (- level) <=
  mean (sampled P n) (fun sample => indicator (mean (sample z) f <= mean (extremal (P z) f (level / n)) f)).
Proof.
  intros (Whole & Positive & Hlevel). assert (Hrho : 0 <= level / n) by (apply Rlt_le, Rdiv_lt_0_compat; lra).
  apply chernoff; [now split |]. intros slack Hslack.
  destruct (duality (P z) f _ Hrho) as (q & Near & Rate), (Rate slack Hslack) as (t & Ht & Exponent).
  exists t. split; [assumption |]. pose proof (proj2 (extremal_spec (P z) f _ Hrho) q Near). nra.
Qed.
