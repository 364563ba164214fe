(** Monotonicity from derivatives, and the two inequalities for exp behind Hoeffding's and Bernstein's bounds. *)
From Coquelicot Require Import Hierarchy Derive AutoDerive.
From QVI Require Import library.Numbers.

Lemma rises (f f' : R -> R) a b : a <= b ->
  (forall t, a <= t <= b -> is_derive f t (f' t)) -> (forall t, a < t < b -> 0 <= f' t) -> f a <= f b.
Proof.
  intros [Less | ->] Derivative Sign; [| lra].
  destruct (MVT_cor2 f f' a b Less) as (t & Slope & Inside).
  - intros. now apply is_derive_Reals, Derivative.
  - specialize (Sign t Inside). nra.
Qed.

(** A convex function is least where it is flat. *)
Lemma convex_minimum (f f' f'' : R -> R) u :
  (forall t, is_derive f t (f' t)) -> (forall t, is_derive f' t (f'' t)) -> (forall t, 0 <= f'' t) ->
  f' 0 = 0 -> f 0 <= f u.
Proof.
  intros First Second Convex Flat.
  assert (Slopes : forall s t, s <= t -> f' s <= f' t) by (intros; now apply (rises f' f'')).
  destruct (Rle_dec 0 u) as [Right | Left].
  - apply (rises f f'); auto. intros t Inside. specialize (Slopes 0 t). lra.
  - enough (- f u <= - f 0) by lra. apply (rises (fun t => - f t) (fun t => - f' t)); [lra | |].
    + intros t _. apply (is_derive_opp f), First.
    + intros t Inside. specialize (Slopes t 0). lra.
Qed.

(** Hoeffding's lemma for a coin. *)
Lemma coin_cumulant p h : 0 <= p <= 1 -> ln (1 - p + p * exp h) <= p * h + h * h / 8.
Proof.
  intros Range.
  assert (Positive : forall t, 0 < 1 - p + p * exp t) by (intros t; pose proof (exp_pos t); nra).
  pose (gap t := p * t + t * t / 8 - ln (1 - p + p * exp t)).
  pose (tilted t := p * exp t / (1 - p + p * exp t)).
  assert (Least : gap 0 <= gap h).
  { apply (convex_minimum gap (fun t => p + t / 4 - tilted t) (fun t => (1 / 2 - tilted t) ^ 2)); unfold gap, tilted.
    - intros t. specialize (Positive t). auto_derive; [| field]; lra.
    - intros t. specialize (Positive t). auto_derive; [| field]; lra.
    - intros t. apply pow2_ge_0.
    - rewrite exp_0. field. lra. }
  unfold gap in Least. rewrite exp_0 in Least.
  replace (1 - p + p * 1) with 1 in Least by ring. rewrite ln_1 in Least. lra.
Qed.

Lemma exp_remainder u : (1 - u / 3) * (exp u - 1 - u) <= u * u / 2.
Proof.
  pose (gap t := t * t / 2 - (1 - t / 3) * (exp t - 1 - t)).
  enough (Least : gap 0 <= gap u) by (unfold gap in Least; rewrite exp_0 in Least; lra).
  apply (convex_minimum gap (fun t => t + (exp t - 1 - t) / 3 - (1 - t / 3) * (exp t - 1))
           (fun t => (1 - exp t * (1 - t)) / 3)).
  - intros t. unfold gap. auto_derive; [trivial | field].
  - intros t. auto_derive; [trivial | field].
  - intros t. pose proof (exp_above_tangent t 0) as Tangent. rewrite exp_0 in Tangent. lra.
  - rewrite exp_0. lra.
Qed.
