(** The kernel's rule [enclose]: Coq computes the range of a formula, by the kernel's own steps. *)
Require Import QArith Qreals.
From QVI Require Import library.Numbers steps.Polynomials steps.Ranges steps.Powers.

Inductive formula :=
| FAtom (x : R)
| FNumber (n : Z) (d : positive)
| FPi
| FAdd (f g : formula) | FSub (f g : formula) | FMul (f g : formula) | FDiv (f g : formula) | FPow (f g : formula)
| FMax (f g : formula) | FMin (f g : formula)
| FNeg (f : formula) | FAbs (f : formula) | FExp (f : formula) | FLog (f : formula)
| FFloor (f : formula) | FCeiling (f : formula)
| FAtLeast (n : Z) (d : positive) (f : formula) (* f, which a hypothesis bounds by n/d *)
| FAtMost (n : Z) (d : positive) (f : formula).

Fixpoint meaning (h : formula) : R :=
  match h with
  | FAtom x => x
  | FNumber n d => numeral n d
  | FPi => PI
  | FAdd f g => meaning f + meaning g
  | FSub f g => meaning f - meaning g
  | FMul f g => meaning f * meaning g
  | FDiv f g => meaning f / meaning g
  | FPow f g => rpow (meaning f) (meaning g)
  | FMax f g => Rmax (meaning f) (meaning g)
  | FMin f g => Rmin (meaning f) (meaning g)
  | FNeg f => - meaning f
  | FAbs f => Rabs (meaning f)
  | FExp f => exp (meaning f)
  | FLog f => ln (meaning f)
  | FFloor f => floor (meaning f)
  | FCeiling f => ceiling (meaning f)
  | FAtLeast _ _ f | FAtMost _ _ f => meaning f
  end.

Fixpoint bounds_hold (h : formula) : Prop :=
  match h with
  | FAtom _ | FNumber _ _ | FPi => True
  | FAdd f g | FSub f g | FMul f g | FDiv f g | FPow f g | FMax f g | FMin f g => bounds_hold f /\ bounds_hold g
  | FNeg f | FAbs f | FExp f | FLog f | FFloor f | FCeiling f => bounds_hold f
  | FAtLeast n d f => numeral n d <= meaning f /\ bounds_hold f
  | FAtMost n d f => meaning f <= numeral n d /\ bounds_hold f
  end.

Strategy expand [meaning bounds_hold].

Fixpoint range_of (digits : Z) (h : formula) : range :=
  let inner := range_of digits in
  rounded digits
    match h with
    | FAtom _ => everything
    | FNumber n d => exactly (n # d)
    | FPi => pi digits
    | FAdd f g => add (inner f) (inner g)
    | FSub f g => add (inner f) (opposite (inner g))
    | FMul f g => multiply (inner f) (inner g)
    | FDiv f g => multiply (inner f) (inverse (inner g))
    | FPow f g => power digits (inner f) (inner g)
    | FMax f g => maximum (inner f) (inner g)
    | FMin f g => opposite (maximum (opposite (inner f)) (opposite (inner g)))
    | FNeg f => opposite (inner f)
    | FAbs f => magnitude (inner f)
    | FExp f => exponential digits (inner f)
    | FLog f => logarithm digits (inner f)
    | FFloor f => round_down (inner f)
    | FCeiling f => opposite (round_down (opposite (inner f)))
    | FAtLeast n d f => both (at_least (n # d)) (inner f)
    | FAtMost n d f => both (opposite (at_least (- n # d))) (inner f)
    end.

Lemma range_of_sound digits h : bounds_hold h -> inside (range_of digits h) (meaning h).
Proof.
  induction h; cbn [bounds_hold range_of meaning]; rewrite ?numeral_Q; intro given; apply rounded_sound;
    unfold Rminus, Rdiv, ceiling; try destruct given;
    auto using everything_sound, exactly_sound, pi_sound, add_sound, opposite_sound, multiply_sound, inverse_sound,
      power_sound, maximum_sound, magnitude_sound, exponential_sound, logarithm_sound, round_down_sound,
      both_sound, at_least_sound.
  - rewrite <- (Ropp_involutive (Rmin _ _)), Ropp_Rmin; auto using opposite_sound, maximum_sound.
  - apply both_sound; auto; split; [exact I|].
    change (Q2R (- (n # d)) <= - meaning h); rewrite Q2R_opp; lra.
Qed.

Lemma enclosed_le digits h a b :
  meaning h = b - a -> bounds_hold h -> shows_nonnegative (fst (range_of digits h)) = true -> a <= b.
Proof.
  intros gap [low _]%(range_of_sound digits) sign; apply (shows_nonnegative_sound _ _ low) in sign; lra.
Qed.

Lemma enclosed_lt digits h a b :
  meaning h = b - a -> bounds_hold h -> shows_positive (fst (range_of digits h)) = true -> a < b.
Proof.
  intros gap [low _]%(range_of_sound digits) sign; apply (shows_positive_sound _ _ low) in sign; lra.
Qed.

(** [gap] is the right side of the goal less its left side, with the hypotheses' bounds marked on it. *)
Ltac by_enclosure digits gap :=
  lazymatch goal with
  | |- ?a <= ?b => refine (enclosed_le digits gap a b eq_refl _ _)
  | |- ?a < ?b => refine (enclosed_lt digits gap a b eq_refl _ _)
  end;
  [ cbv [bounds_hold meaning numeral];
    repeat lazymatch goal with |- _ /\ _ => split | |- True => exact I | |- _ => assumption || now apply Rlt_le end
  | vm_cast_no_check (@eq_refl bool true) ].
