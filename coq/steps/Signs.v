(** The kernel's rule [combine]: the sign of a sum of products of known gaps. *)
From QVI Require Export Symbols.

Inductive sign := Zero | Positive | NonNegative | Unknown.

Definition has_sign (s : sign) (x : R) : Prop :=
  match s with Zero => x = 0 | Positive => 0 < x | NonNegative => 0 <= x | Unknown => True end.

(** * Factors *)

Lemma any_weight x : has_sign Unknown x.
Proof. exact I. Qed.

Lemma whole_weight n : has_sign Positive (IZR (Zpos n)).
Proof. now apply IZR_lt. Qed.

Lemma ratio_weight n d : has_sign Positive (IZR (Zpos n) / IZR (Zpos d)).
Proof. apply Rdiv_lt_0_compat; apply whole_weight. Qed.

Lemma no_parts : has_sign Zero 0.
Proof. reflexivity. Qed.

Lemma gap_of_eq {a b} : a = b -> has_sign Zero (b - a).
Proof. cbn; lra. Qed.

Lemma gap_of_lt {a b} : a < b -> has_sign Positive (b - a).
Proof. cbn; lra. Qed.

Lemma gap_of_le {a b} : a <= b -> has_sign NonNegative (b - a).
Proof. cbn; lra. Qed.

(** Adding 0 keeps the normal form from splitting the inverse of a product. *)
Lemma cancels d : d <> 0 -> d * (1 / (d + 0)) = 1.
Proof. intro; field; lra. Qed.

(** * Products and sums *)

Definition sign_of_product (s t : sign) : sign :=
  match s, t with
  | Zero, _ | _, Zero => Zero
  | Unknown, _ | _, Unknown => Unknown
  | Positive, Positive => Positive
  | _, _ => NonNegative
  end.

Definition sign_of_sum (s t : sign) : sign :=
  match s, t with
  | Unknown, _ | _, Unknown => Unknown
  | Positive, _ | _, Positive => Positive
  | Zero, Zero => Zero
  | _, _ => NonNegative
  end.

Lemma signed_product {s t x y} : has_sign s x -> has_sign t y -> has_sign (sign_of_product s t) (x * y).
Proof. destruct s, t; cbn; intros; trivial; nra. Qed.

Lemma signed_sum {s t x y} : has_sign s x -> has_sign t y -> has_sign (sign_of_sum s t) (x + y).
Proof. destruct s, t; cbn; intros; trivial; lra. Qed.

(** * Conclusions *)

Lemma conclude_eq {s x a b} : has_sign s x -> s = Zero -> b - a = x -> a = b.
Proof. intros known ->; cbn in known; lra. Qed.

Lemma conclude_lt {s x a b} : has_sign s x -> s = Positive -> b - a = x -> a < b.
Proof. intros known ->; cbn in known; lra. Qed.

Lemma conclude_le {s x a b} : has_sign s x -> sign_of_sum s Positive = Positive -> b - a = x -> a <= b.
Proof. destruct s; cbn; intros; discriminate || lra. Qed.

Lemma conclude_false {s x} : has_sign s x -> s = Positive -> 0 = x -> False.
Proof. intros known ->; cbn in known; lra. Qed.
