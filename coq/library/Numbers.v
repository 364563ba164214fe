(** Indicators, whole numbers, exp and log, and the kernel's power. *)
Require Export FunctionalExtensionality PropExtensionality.
From QVI Require Export Symbols.

(** * Indicators *)

Lemma ite_true {A} (C : Prop) (a b : A) : C -> ite C a b = a.
Proof. unfold ite. destruct excluded_middle_informative; tauto. Qed.

Lemma ite_false {A} (C : Prop) (a b : A) : ~ C -> ite C a b = b.
Proof. unfold ite. destruct excluded_middle_informative; tauto. Qed.

Lemma indicator_true (C : Prop) : C -> indicator C = 1.
Proof. apply ite_true. Qed.

Lemma indicator_false (C : Prop) : ~ C -> indicator C = 0.
Proof. apply ite_false. Qed.

(** Splits the goal by whether each of its indicators is 1 or 0. *)
Ltac by_indicators := unfold indicator, ite; repeat destruct excluded_middle_informative.

Lemma indicator_range (C : Prop) : 0 <= indicator C <= 1.
Proof. by_indicators; lra. Qed.

Lemma indicator_mono (C D : Prop) : (C -> D) -> indicator C <= indicator D.
Proof. by_indicators; tauto || lra. Qed.

Lemma indicator_iff (C D : Prop) : (C <-> D) -> indicator C = indicator D.
Proof. by_indicators; tauto. Qed.

Lemma clamp_id p : 0 <= p <= 1 -> clamp p = p.
Proof. unfold clamp, Rmax, Rmin. repeat destruct Rle_dec; lra. Qed.

(** * Quotients *)

(** Names a positive quotient, so that later arithmetic is free of division. *)
Lemma positive_quotient a b : 0 < a -> 0 < b -> exists q, 0 < q /\ a = q * b.
Proof.
  intros Ha Hb. exists (a / b). split.
  - now apply Rdiv_lt_0_compat.
  - field. lra.
Qed.

Lemma fraction_of a b : 0 <= a <= b -> exists s, 0 <= s <= 1 /\ a = s * b.
Proof.
  intros H. destruct (Req_dec b 0) as [Zero | Nonzero].
  - exists 0. lra.
  - exists (a / b). assert (a = a / b * b) by now field. nra.
Qed.

Lemma abs_le_iff x c : Rabs x <= c <-> - c <= x <= c.
Proof. unfold Rabs. destruct Rcase_abs; lra. Qed.

(** * Whole numbers *)

Lemma Int_part_IZR k : Int_part (IZR k) = k.
Proof.
  unfold Int_part. rewrite <- (tech_up (IZR k) (k + 1)); rewrite ?plus_IZR; lia || lra.
Qed.

Lemma to_nat_INR n : to_nat (INR n) = n.
Proof. unfold to_nat. rewrite Int_part_INR. lia. Qed.

Lemma to_nat_0 : to_nat 0 = O.
Proof. exact (to_nat_INR 0). Qed.

Lemma INR_natural n : integer (INR n) /\ 0 <= INR n.
Proof. split; [eexists; apply INR_IZR_INZ | apply pos_INR]. Qed.

Lemma natural_INR k : integer k /\ 0 <= k -> exists n, k = INR n.
Proof.
  intros [[whole ->] Sign]. apply le_IZR in Sign.
  exists (Z.to_nat whole). rewrite INR_IZR_INZ. f_equal. lia.
Qed.

(** * exp and log *)

Lemma exp_le a b : a <= b -> exp a <= exp b.
Proof. intros [Less | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma ln_below a b : 0 < a -> a <= exp b -> ln a <= b.
Proof.
  intros Positive Below. apply Rnot_lt_le. intros Above%exp_increasing.
  rewrite exp_ln in Above; lra.
Qed.

Lemma ln_mono a b : 0 < a -> a <= b -> ln a <= ln b.
Proof. intros Positive Below. apply ln_below; [| rewrite exp_ln]; lra. Qed.

Lemma exp_pow a n : exp a ^ n = exp (INR n * a).
Proof.
  induction n as [| n IH].
  - simpl. now rewrite Rmult_0_l, exp_0.
  - rewrite S_INR, <- tech_pow_Rmult, IH, <- exp_plus. f_equal. ring.
Qed.

Lemma exp_above_tangent x y : exp x * (1 + y - x) <= exp y.
Proof.
  replace (exp y) with (exp x * exp (y - x)) by (rewrite <- exp_plus; f_equal; ring).
  pose proof (exp_pos x). pose proof (exp_ineq1_le (y - x)). nra.
Qed.

(** * The kernel's power *)

Lemma rpow_Z a k : rpow a (IZR k) = powerRZ a k.
Proof. unfold rpow. rewrite ite_true by now exists k. now rewrite Int_part_IZR. Qed.

Lemma rpow_nat a e n : e = IZR (Z.of_nat n) -> rpow a e = a ^ n.
Proof. intros ->. now rewrite rpow_Z, pow_powerRZ. Qed.

Lemma rpow_INR a n : rpow a (INR n) = a ^ n.
Proof. apply rpow_nat, INR_IZR_INZ. Qed.

Lemma rpow_1 a : rpow a 1 = a.
Proof. rewrite (rpow_nat a 1 1); simpl; lra. Qed.

Lemma rpow_2 a : rpow a 2 = a * a.
Proof. rewrite (rpow_nat a 2 2); simpl; lra. Qed.

Lemma rpow_pos a e : 0 < a -> rpow a e = exp (e * ln a).
Proof.
  intros Positive. destruct (classic (integer e)) as [[k ->] | Fractional].
  - rewrite rpow_Z. now apply powerRZ_Rpower.
  - unfold rpow. now rewrite ite_false, ite_true.
Qed.

Lemma rpow_zero e : 0 < e -> rpow 0 e = 0.
Proof.
  intros Positive. destruct (classic (integer e)) as [[k ->] | Fractional].
  - rewrite rpow_Z. apply lt_IZR in Positive. destruct k; try lia. apply pow_i. lia.
  - unfold rpow. rewrite !ite_false; auto; lra.
Qed.

(** The two roots agree everywhere: both are 0 on the negative numbers. *)
Lemma rpow_half a : rpow a (1 / 2) = sqrt a.
Proof.
  destruct (Rlt_dec 0 a) as [Positive | Other].
  - rewrite rpow_pos, <- Rpower_sqrt by assumption. unfold Rpower. f_equal. lra.
  - unfold rpow. rewrite sqrt_neg_0, !ite_false; try lra.
    intros [k Half]. assert (2 * k = 1)%Z by (apply eq_IZR; rewrite mult_IZR; lra). lia.
Qed.
