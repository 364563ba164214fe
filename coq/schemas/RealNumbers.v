(** The schemas of kernel/axioms/reals.py: equality, order, whole numbers, exp and log, the mean value theorem. *)
From QVI Require Import library.Sums.

(** * Equality and order *)

Lemma schema_reflexive {A} (a : A) : a = a.
Proof. reflexivity. Qed.

Lemma schema_congruence {A B} (f : A -> B) a b : a = b -> f a = f b.
Proof. now intros ->. Qed.

Lemma schema_congruence_of_propositions {A} (f : A -> Prop) a b : a = b -> f a -> f b.
Proof. now intros ->. Qed.

Lemma schema_trichotomy a b : (a < b \/ a = b \/ b < a) /\ (a = b -> a <= b /\ b <= a).
Proof. lra. Qed.

Lemma schema_square a : 0 <= rpow a 2.
Proof. rewrite rpow_2. nra. Qed.

(** The kernel takes for p and q the numerator and the denominator of the number e. *)
Lemma schema_root a e p q : 0 < e -> 0 < q -> e * q = p -> 0 <= a -> 0 <= rpow a e /\ rpow (rpow a e) q = rpow a p.
Proof.
  intros He Hq <- [Positive | <-].
  - rewrite !(rpow_pos a), rpow_pos, ln_exp by (assumption || apply exp_pos).
    split; [apply Rlt_le, exp_pos | f_equal; ring].
  - rewrite !rpow_zero; nra.
Qed.

Lemma schema_absolute a : (0 <= a -> Rabs a = a) /\ (a <= 0 -> Rabs a = - a).
Proof. unfold Rabs. destruct Rcase_abs; lra. Qed.

Lemma schema_maximum a b : (b <= a -> Rmax a b = a) /\ (a <= b -> Rmax a b = b).
Proof. unfold Rmax. destruct Rle_dec; lra. Qed.

Lemma schema_minimum a b : Rmin a b = a + b - Rmax a b.
Proof. unfold Rmax, Rmin. destruct Rle_dec; lra. Qed.

(** * Whole numbers *)

Lemma schema_whole_number k : integer (IZR k).
Proof. now exists k. Qed.

Lemma schema_integer_ring a b : integer a /\ integer b -> integer (a + b) /\ integer (a - b) /\ integer (a * b).
Proof.
  intros [[i ->] [j ->]]. rewrite <- plus_IZR, <- minus_IZR, <- mult_IZR. auto using schema_whole_number.
Qed.

Lemma schema_integer_gap a b : integer a /\ integer b /\ a < b -> a + 1 <= b.
Proof. intros ([i ->] & [j ->] & Less%lt_IZR). rewrite <- plus_IZR. apply IZR_le. lia. Qed.

Lemma schema_floor a : integer (floor a) /\ floor a <= a /\ a < floor a + 1.
Proof.
  unfold floor. split; [apply schema_whole_number |]. pose proof (base_Int_part a). lra.
Qed.

Lemma schema_ceiling a : integer (ceiling a) /\ a <= ceiling a /\ ceiling a < a + 1.
Proof.
  unfold ceiling. split.
  - unfold floor. rewrite <- opp_IZR. apply schema_whole_number.
  - pose proof (schema_floor (- a)). lra.
Qed.

Lemma schema_induction (claim : R -> Prop) k :
  claim 0 /\ (forall j, (integer j /\ 0 <= j) /\ claim j -> claim (j + 1)) /\ (integer k /\ 0 <= k) -> claim k.
Proof.
  intros (Base & Step & [n ->]%natural_INR). induction n as [| n IH]; [assumption |].
  rewrite S_INR. auto using INR_natural.
Qed.

Lemma schema_series f k : series f 0 = 0 /\ (integer k /\ 0 <= k -> series f (k + 1) = series f k + f k).
Proof.
  split; [apply series_0 |]. intros [n ->]%natural_INR. rewrite <- S_INR. apply series_S.
Qed.

(** * exp and log *)

Lemma schema_exp_sum a b : exp (a + b) = exp a * exp b.
Proof. apply exp_plus. Qed.

Lemma schema_exp_tangent a : 0 < exp a /\ 1 + a <= exp a /\ (a <> 0 -> 1 + a < exp a) /\ exp 0 = 1.
Proof. auto using exp_pos, exp_ineq1_le, exp_ineq1, exp_0. Qed.

Lemma schema_exp_log a : ln (exp a) = a /\ (0 < a -> exp (ln a) = a).
Proof. auto using ln_exp, exp_ln. Qed.

Lemma schema_power a b : (0 < a -> rpow a b = exp (b * ln a)) /\ (0 < b -> rpow 0 b = 0).
Proof. auto using rpow_pos, rpow_zero. Qed.

(** * The mean value theorem

    The kernel computes f' and the conditions of regularity from the text of f. An exported step proves, for its own f,
    that they give the continuity and the derivative asked for here. *)

Lemma mean_value f f' a b : a < b ->
  (forall t, a <= t <= b -> continuity_pt f t) -> (forall t, a < t < b -> derivable_pt_lim f t (f' t)) ->
  exists t, a < t < b /\ f b - f a = f' t * (b - a).
Proof.
  intros Less Continuous Derivative.
  destruct (MVT f id a b (fun t Inside => exist _ (f' t) (Derivative t Inside)) (fun t _ => derivable_pt_id t))
    as (t & Inside & Slope); auto using derivable_continuous_pt, derivable_pt_id.
  exists t. rewrite derive_pt_id in Slope. unfold id in Slope. simpl in Slope. lra.
Qed.

Lemma schema_nondecreasing f f' a b : a <= b ->
  (forall t, a <= t <= b -> continuity_pt f t) ->
  (forall t, a < t < b -> derivable_pt_lim f t (f' t) /\ 0 <= f' t) -> f a <= f b.
Proof.
  intros [Less | ->] Continuous Rising; [| lra].
  destruct (mean_value f f' a b Less Continuous) as (t & Inside & Slope); [apply Rising |].
  destruct (Rising t Inside). nra.
Qed.

Lemma schema_increasing f f' a b : a < b ->
  (forall t, a <= t <= b -> continuity_pt f t) ->
  (forall t, a < t < b -> derivable_pt_lim f t (f' t) /\ 0 < f' t) -> f a < f b.
Proof.
  intros Less Continuous Rising.
  destruct (mean_value f f' a b Less Continuous) as (t & Inside & Slope); [apply Rising |].
  destruct (Rising t Inside). nra.
Qed.
