(** The kernel's rule [combine]: the goal's gap is a sum of parts, each a weight times the gaps of known relations. *)
From QVI Require Import Symbols.
From QVI Require Export steps.Polynomials.

Inductive comparison := Le (p q : polynomial) | Lt (p q : polynomial) | Eq (p q : polynomial) | Absurd.

Definition holds (xs : list R) (c : comparison) : Prop :=
  match c with
  | Le p q => value xs p <= value xs q
  | Lt p q => value xs p < value xs q
  | Eq p q => value xs p = value xs q
  | Absurd => False
  end.

Definition gap (c : comparison) : polynomial :=
  match c with Le p q | Lt p q | Eq p q => Minus q p | Absurd => K 0 1 end.

(** * Signs *)

Inductive sign := Zero | Positive | NonNegative | Unknown.

Definition has_sign (s : sign) (x : R) : Prop :=
  match s with Zero => x = 0 | Positive => 0 < x | NonNegative => 0 <= x | Unknown => True end.

Definition sign_of_gap (c : comparison) : sign :=
  match c with Le _ _ => NonNegative | Eq _ _ => Zero | Lt _ _ | Absurd => Positive end.

Lemma holds_iff_sign xs c : holds xs c <-> has_sign (sign_of_gap c) (value xs (gap c)).
Proof. destruct c; cbn; lra. Qed.

Definition sign_of_weight (p : polynomial) : sign :=
  match p with K Z0 _ => Zero | K (Zpos _) _ => Positive | _ => Unknown end.

Lemma sign_of_weight_sound xs p : has_sign (sign_of_weight p) (value xs p).
Proof.
  destruct p as [|[|n|n] d| | | | | |]; try exact I; cbn [value]; rewrite numeral_Q; [apply Rmult_0_l|].
  apply Rdiv_lt_0_compat; now apply IZR_lt.
Qed.

Definition sign_of_product (s t : sign) : sign :=
  match s, t with
  | Zero, _ | _, Zero => Zero
  | Unknown, _ | _, Unknown => Unknown
  | Positive, Positive => Positive
  | _, _ => NonNegative
  end.

Lemma sign_of_product_sound s t x y : has_sign s x -> has_sign t y -> has_sign (sign_of_product s t) (x * y).
Proof. destruct s, t; cbn; intros; trivial; nra. Qed.

Definition sign_of_sum (s t : sign) : sign :=
  match s, t with
  | Unknown, _ | _, Unknown => Unknown
  | Positive, _ | _, Positive => Positive
  | Zero, Zero => Zero
  | _, _ => NonNegative
  end.

Lemma sign_of_sum_sound s t x y : has_sign s x -> has_sign t y -> has_sign (sign_of_sum s t) (x + y).
Proof. destruct s, t; cbn; intros; trivial; lra. Qed.

Definition entails (s t : sign) : bool :=
  match s, t with
  | Zero, Zero | Positive, Positive | (Zero | Positive | NonNegative), NonNegative => true
  | _, _ => false
  end.

Lemma entails_sound s t x : entails s t = true -> has_sign s x -> has_sign t x.
Proof. destruct s, t; cbn; intros; discriminate || lra. Qed.

(** * A step *)

(** A weight, with the places in [facts] of the relations that it multiplies. *)
Inductive part := Part (weight : polynomial) (places : list nat).

Record step := Step { facts : list comparison; rules : list rule; parts : list part; goal : comparison }.

Fixpoint multiplied (known : list comparison) (weight : polynomial) (places : list nat) : sign * polynomial :=
  match places with
  | [] => (sign_of_weight weight, weight)
  | place :: others =>
      let fact := nth place known (Eq (K 0 1) (K 0 1)) in
      let rest := multiplied known weight others in
      (sign_of_product (sign_of_gap fact) (fst rest), Times (gap fact) (snd rest))
  end.

Fixpoint added (known : list comparison) (summands : list part) : sign * polynomial :=
  match summands with
  | [] => (Zero, K 0 1)
  | Part weight places :: others =>
      let first := multiplied known weight places in
      let rest := added known others in
      (sign_of_sum (fst first) (fst rest), Plus (snd first) (snd rest))
  end.

Lemma added_sound xs known summands :
  Forall (holds xs) known -> has_sign (fst (added known summands)) (value xs (snd (added known summands))).
Proof.
  rewrite Forall_forall; intro given; induction summands as [|[weight places] others IH]; [reflexivity|].
  apply sign_of_sum_sound; trivial; induction places as [|place]; [apply sign_of_weight_sound|].
  apply sign_of_product_sound; trivial; apply holds_iff_sign.
  destruct (nth_in_or_default place known (Eq (K 0 1) (K 0 1))) as [| ->]; [auto | reflexivity].
Qed.

Definition valid (s : step) : bool :=
  let all := added (facts s) (parts s) in
  entails (fst all) (sign_of_gap (goal s)) && vanishes (rules s) (Minus (gap (goal s)) (snd all)).

Fixpoint assuming {A} (true_of : A -> Prop) (premises : list A) (conclusion : Prop) : Prop :=
  match premises with [] => conclusion | first :: others => true_of first -> assuming true_of others conclusion end.

Lemma assuming_intro {A} (true_of : A -> Prop) premises (C : Prop) :
  (Forall true_of premises -> C) -> assuming true_of premises C.
Proof. induction premises; cbn; auto. Qed.

Definition implication (xs : list R) (s : step) : Prop :=
  assuming (holds xs) (facts s) (assuming (obeys xs) (rules s) (holds xs (goal s))).

Theorem valid_sound xs s : valid s = true -> implication xs s.
Proof.
  intros [signs identity]%andb_prop; apply assuming_intro; intro given; apply assuming_intro; intro obeyed.
  apply holds_iff_sign, (entails_sound _ _ _ signs).
  apply (vanishes_sound _ _ _ obeyed) in identity; cbn [value] in identity.
  rewrite (Rminus_diag_uniq _ _ identity); now apply added_sound.
Qed.

(** Proves a step at the values [xs], and states it as an ordinary implication about them. *)
Ltac by_combination xs s :=
  let stated := eval cbv [implication assuming facts rules goal holds obeys value numeral unknown replacement
                          BinList.nth BinList.jump hd tl] in (implication xs s) in
  exact (valid_sound xs s (@eq_refl bool true <: valid s = true) : stated).

Strategy expand [implication assuming holds obeys value numeral unknown replacement BinList.nth BinList.jump hd tl].

(** Adding 0 keeps the kernel's normal form from splitting the inverse of a product. *)
Lemma cancels d : d <> 0 -> d * (1 / (d + 0)) = 1.
Proof. intro; field; lra. Qed.
