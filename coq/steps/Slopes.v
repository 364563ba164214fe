(** The rules of differentiation, for the schemas [nondecreasing] and [increasing].

    A function must be continuous on a closed interval and differentiable inside it, so each rule is given for both. *)
From QVI Require Import library.Numbers schemas.RealNumbers.

Inductive smoothness := Continuous | Differentiable.

Definition smooth (kind : smoothness) (t : R) (f : R -> R) (slope : R) : Prop :=
  match kind with Continuous => continuity_pt f t | Differentiable => derivable_pt_lim f t slope end.

Section Rules.
Variables (kind : smoothness) (t : R).
Notation has_slope := (smooth kind t).

Lemma slope_equal f g d e : f = g -> d = e -> has_slope f d -> has_slope g e.
Proof. now intros -> ->. Qed.

Lemma slope_of_constant c : has_slope (fun _ => c) 0.
Proof. destruct kind; [now apply continuity_pt_const | apply derivable_pt_lim_const]. Qed.

Lemma slope_of_variable : has_slope (fun x => x) 1.
Proof. destruct kind; [apply derivable_continuous_pt, derivable_pt_id | apply derivable_pt_lim_id]. Qed.

Lemma slope_of_add f g d e : has_slope f d -> has_slope g e -> has_slope (fun x => f x + g x) (d + e).
Proof. destruct kind; [apply continuity_pt_plus | apply derivable_pt_lim_plus]. Qed.

Lemma slope_of_sub f g d e : has_slope f d -> has_slope g e -> has_slope (fun x => f x - g x) (d - e).
Proof. destruct kind; [apply continuity_pt_minus | apply derivable_pt_lim_minus]. Qed.

Lemma slope_of_neg f d : has_slope f d -> has_slope (fun x => - f x) (- d).
Proof. destruct kind; [apply continuity_pt_opp | apply derivable_pt_lim_opp]. Qed.

Lemma slope_of_mul f g d e : has_slope f d -> has_slope g e -> has_slope (fun x => f x * g x) (d * g t + f t * e).
Proof. destruct kind; [apply continuity_pt_mult | apply derivable_pt_lim_mult]. Qed.

Lemma chain_rule (outer : R -> R) f d e :
  derivable_pt_lim outer (f t) e -> has_slope f d -> has_slope (fun x => outer (f x)) (e * d).
Proof.
  destruct kind; cbn; intros outside inside.
  - apply (continuity_pt_comp f outer); [trivial | apply derivable_continuous_pt; now exists e].
  - now apply (derivable_pt_lim_comp f outer).
Qed.

Lemma slope_of_exp f d : has_slope f d -> has_slope (fun x => exp (f x)) (exp (f t) * d).
Proof. apply chain_rule, derivable_pt_lim_exp. Qed.

Lemma slope_of_log f d : has_slope f d -> 0 < f t -> has_slope (fun x => ln (f x)) (d / f t).
Proof. intros; unfold Rdiv; rewrite Rmult_comm; auto using chain_rule, derivable_pt_lim_ln. Qed.

Lemma slope_of_inverse f d : has_slope f d -> f t <> 0 -> has_slope (fun x => / f x) (- d / (f t * f t)).
Proof.
  intros; replace (- d / _) with (- 1 / (f t * f t) * d) by now field.
  apply (chain_rule Rinv); trivial.
  eapply derivable_pt_lim_ext with (f := fun x => 1 / x); [intro; unfold Rdiv; ring|].
  replace (- 1 / _) with ((0 * f t - 1 * 1) / (f t)²) by (unfold Rsqr; now field).
  apply (derivable_pt_lim_div (fun _ => 1) id); [apply derivable_pt_lim_const | apply derivable_pt_lim_id | trivial].
Qed.

Lemma slope_of_div f g d e :
  has_slope f d -> has_slope g e -> g t <> 0 -> has_slope (fun x => f x / g x) (d / g t + f t * (- e / (g t * g t))).
Proof. intros; apply (slope_of_mul f (fun x => / g x)); auto using slope_of_inverse. Qed.

(** The constant may be 0. *)
Lemma slope_of_div_by_constant f c d : has_slope f d -> has_slope (fun x => f x / c) (d / c).
Proof.
  intro; replace (d / c) with (d * / c + f t * 0) by (unfold Rdiv; ring).
  apply (slope_of_mul f (fun _ => / c)); trivial using slope_of_constant.
Qed.

Lemma slope_of_whole_power f k d :
  has_slope f d -> (0 <=? k)%Z = true -> has_slope (fun x => rpow (f x) (IZR k)) (IZR k * rpow (f t) (IZR (k - 1)) * d).
Proof.
  intros inside [n ->]%Z.leb_le%Z_of_nat_complete; apply (chain_rule (fun y => rpow y _)); trivial.
  eapply derivable_pt_lim_ext with (f := fun y => y ^ n); [intro; now rewrite (rpow_nat _ _ n)|].
  replace (_ * _) with (INR n * f t ^ pred n); [apply derivable_pt_lim_pow|].
  rewrite INR_IZR_INZ; destruct n; [cbn; ring|]; f_equal; symmetry; apply rpow_nat; f_equal; lia.
Qed.

Lemma slope_of_negative_power f k d :
  has_slope f d -> f t <> 0 -> (k <? 0)%Z = true ->
  has_slope (fun x => rpow (f x) (IZR k)) (IZR k * rpow (f t) (IZR (k - 1)) * d).
Proof.
  intros inside nonzero negative%Z.ltb_lt.
  assert (flip : forall y j, rpow y (IZR j) = rpow (/ y) (IZR (- j))).
  { intros; now rewrite !rpow_Z, powerRZ_inv', powerRZ_neg', Rinv_inv. }
  eapply slope_equal; [| |apply (slope_of_whole_power _ (- k) _ (slope_of_inverse _ _ inside nonzero)), Z.leb_le; lia].
  - apply functional_extensionality; intro; now rewrite <- flip.
  - replace (- k - 1)%Z with (- (k - 1 + 2))%Z by lia.
    rewrite <- flip, !rpow_Z, powerRZ_add, opp_IZR by trivial.
    change (powerRZ (f t) 2) with (f t ^ 2); now field.
Qed.

Lemma positive_nearby f d : has_slope f d -> 0 < f t -> exists r, 0 < r /\ forall x, Rabs (x - t) < r -> 0 < f x.
Proof.
  intros inside sign.
  assert (continuous : continuity_pt f t) by (destruct kind; [trivial | apply derivable_continuous_pt; now exists d]).
  destruct (continuous _ sign) as [r [room close]]; exists r; split; trivial; intros x near.
  destruct (Req_dec t x) as [<-|other]; trivial.
  assert (Rabs (f x - f t) < f t) as gap%Rabs_def2 by now apply close. lra.
Qed.

Lemma slope_of_pow f g d e :
  has_slope f d -> has_slope g e -> 0 < f t ->
  has_slope (fun x => rpow (f x) (g x)) (rpow (f t) (g t) * (e * ln (f t) + g t * (d / f t))).
Proof.
  intros base exponent sign; rewrite rpow_pos by trivial.
  pose proof (slope_of_exp _ _ (slope_of_mul _ _ _ _ exponent (slope_of_log _ _ base sign))) as through_log.
  destruct (positive_nearby _ _ base sign) as [r [room near]]; revert through_log; destruct kind; cbn [smooth].
  - apply (continuity_pt_locally_ext _ _ r); trivial; intros; rewrite rpow_pos; auto.
  - apply (derivable_pt_lim_locally_ext _ _ t (t - r) (t + r)); [lra|].
    intros; rewrite rpow_pos; trivial; apply near, Rabs_def1; lra.
Qed.

End Rules.

(** * A root is continuous at 0 too *)

Lemma root_at_zero e : 0 < e -> continuity_pt (fun y => rpow y e) 0.
Proof.
  intro sign; destruct (classic (integer e)) as [[k ->]|fractional].
  { eapply (slope_of_whole_power Continuous 0 (fun y => y) k 1);
      [apply slope_of_variable | apply Z.leb_le, le_IZR; lra]. }
  intros room some; exists (exp (ln room / e)); split; [apply exp_pos|].
  cbn; unfold R_dist; intros y [_ near]; rewrite rpow_zero, Rminus_0_r in * by trivial.
  destruct (Rlt_dec 0 y) as [right|left].
  - rewrite rpow_pos, Rabs_pos_eq, <- (exp_ln room) by (trivial; left; apply exp_pos); apply exp_increasing.
    rewrite Rabs_pos_eq in near by lra; apply (ln_increasing _ _ right) in near; rewrite ln_exp in near.
    replace (ln room) with (e * (ln room / e)) by (field; lra); nra.
  - unfold rpow; now rewrite !ite_false, Rabs_R0.
Qed.

Lemma continuous_root t f e d :
  smooth Continuous t f d -> 0 <= f t -> 0 < e -> smooth Continuous t (fun x => rpow (f x) e) 0.
Proof.
  intros base [sign|zero] exponent.
  - exact (slope_of_pow Continuous t f _ d 0 base (slope_of_constant _ _ e) sign).
  - apply (continuity_pt_comp f (fun y => rpow y e)); trivial; rewrite <- zero; now apply root_at_zero.
Qed.

(** * The two schemas, with the kernel's conditions C for continuity and D for a slope *)

Section Monotone.
Variables (f slope : R -> R) (C D : R -> Prop) (a b : R).
Hypothesis continuous : forall t, C t -> smooth Continuous t f 0.
Hypothesis differentiable : forall t, D t -> smooth Differentiable t f (slope t).

Lemma nondecreasing_by_slopes :
  a <= b /\ (forall t, a <= t <= b -> C t) /\ (forall t, a < t < b -> D t /\ 0 <= slope t) -> f a <= f b.
Proof.
  intros (order & closed & open); apply (schema_nondecreasing f slope _ _ order); intros t within.
  - now apply continuous, closed.
  - split; [apply differentiable|]; now apply open.
Qed.

Lemma increasing_by_slopes :
  a < b /\ (forall t, a <= t <= b -> C t) /\ (forall t, a < t < b -> D t /\ 0 < slope t) -> f a < f b.
Proof.
  intros (order & closed & open); apply (schema_increasing f slope _ _ order); intros t within.
  - now apply continuous, closed.
  - split; [apply differentiable|]; now apply open.
Qed.

End Monotone.
