(** Polynomials as syntax, and a test that one is 0. It is the test behind [ring], whose tactic is far slower. *)
Require Import QArith Qreals Ring_polynom.
From QVI Require Import library.Numbers.

Inductive polynomial :=
| X (i : positive)
| K (n : Z) (d : positive) (* the number n/d *)
| Plus (p q : polynomial) | Minus (p q : polynomial) | Times (p q : polynomial) | Opp (p : polynomial)
| Over (p : polynomial) (n : Z) (d : positive)
| Power (p : polynomial) (k : positive).

(** A number as the exporter writes it. *)
Definition numeral (n : Z) (d : positive) : R := match d with xH => IZR n | _ => IZR n / IZR (Zpos d) end.

Lemma numeral_Q n d : numeral n d = Q2R (n # d).
Proof. destruct d; trivial; unfold Q2R; cbn; lra. Qed.

Fixpoint value (xs : list R) (p : polynomial) : R :=
  match p with
  | X i => BinList.nth 0 i xs
  | K n d => numeral n d
  | Plus p q => value xs p + value xs q
  | Minus p q => value xs p - value xs q
  | Times p q => value xs p * value xs q
  | Opp p => - value xs p
  | Over p n d => value xs p / numeral n d
  | Power p k => rpow (value xs p) (IZR (Zpos k))
  end.

(** * Fractions: a polynomial over the integers, divided by a positive number *)

Definition fraction := (PExpr Z * positive)%type.

Definition whole_value := PEeval 0 1 Rplus Rmult Rminus Ropp IZR N.to_nat pow.
Definition quotient_value xs (f : fraction) : R := whole_value xs (fst f) / IZR (Zpos (snd f)).

Definition constant (q : Q) : fraction := (PEc (Qnum q), Qden q).
Definition negative (f : fraction) : fraction := (PEopp (fst f), snd f).
Definition product (f g : fraction) : fraction := (PEmul (fst f) (fst g), (snd f * snd g)%positive).
Definition raised (f : fraction) (k : positive) : fraction := (PEpow (fst f) (Npos k), (snd f ^ k)%positive).
Definition sum (f g : fraction) : fraction :=
  let (of_f, of_g) := snd (Pos.ggcd (snd f) (snd g)) in
  (PEadd (PEmul (fst f) (PEc (Zpos of_g))) (PEmul (fst g) (PEc (Zpos of_f))), (snd f * of_g)%positive).

Section Values.
Variable xs : list R.
Notation worth := (quotient_value xs).

Ltac by_fractions :=
  unfold quotient_value; cbn [fst snd whole_value PEeval]; fold whole_value;
  rewrite ?Pos2Z.inj_mul, ?mult_IZR; field; repeat split; now apply IZR_neq.

Lemma negative_value f : worth (negative f) = - worth f.
Proof. unfold negative; by_fractions. Qed.

Lemma product_value f g : worth (product f g) = worth f * worth g.
Proof. unfold product; by_fractions. Qed.

Lemma sum_value f g : worth (sum f g) = worth f + worth g.
Proof.
  destruct f as [a d], g as [b e]; unfold sum; cbn [fst snd].
  generalize (Pos.ggcd_correct_divisors d e); destruct Pos.ggcd as [common [of_f of_g]]; intros [-> ->]; by_fractions.
Qed.

Lemma raised_value f k : worth (raised f k) = rpow (worth f) (IZR (Zpos k)).
Proof.
  rewrite rpow_Z; unfold raised, quotient_value, Rdiv; cbn [fst snd powerRZ].
  now rewrite Rpow_mult_distr, pow_inv, pow_IZR, positive_nat_Z, Pos2Z.inj_pow.
Qed.

Lemma inverse_value n d : worth (constant (/ (n # d))) = / numeral n d.
Proof.
  change (Q2R (/ (n # d)) = / numeral n d); rewrite numeral_Q.
  destruct n; [|now apply Q2R_inv..]; unfold Q2R; cbn; now rewrite !Rmult_0_l, Rinv_0.
Qed.

End Values.

(** * Multiplying out, with equations X i = p as rewrite rules *)

Fixpoint as_fraction (leaf : positive -> fraction) (p : polynomial) : fraction :=
  let inner := as_fraction leaf in
  match p with
  | X i => leaf i
  | K n d => constant (n # d)
  | Plus p q => sum (inner p) (inner q)
  | Minus p q => sum (inner p) (negative (inner q))
  | Times p q => product (inner p) (inner q)
  | Opp p => negative (inner p)
  | Over p n d => product (inner p) (constant (/ (n # d)))
  | Power p k => raised (inner p) k
  end.

Lemma as_fraction_value xs leaf p :
  (forall i, quotient_value xs (leaf i) = value xs (X i)) -> quotient_value xs (as_fraction leaf p) = value xs p.
Proof.
  intro leaves; induction p; cbn [as_fraction]; trivial;
    rewrite ?sum_value, ?negative_value, ?product_value, ?raised_value, ?inverse_value, ?IHp, ?IHp1, ?IHp2; trivial.
  symmetry; apply numeral_Q.
Qed.

Record rule := Rule { unknown : positive; replacement : polynomial }.
Definition obeys xs (r : rule) : Prop := value xs (X (unknown r)) = value xs (replacement r).

Fixpoint rewritten (depth : nat) (rules : list rule) (i : positive) : fraction :=
  match depth, find (fun r => Pos.eqb (unknown r) i) rules with
  | S less, Some r => as_fraction (rewritten less rules) (replacement r)
  | _, _ => (PEX Z i, xH)
  end.

Lemma rewritten_value xs rules depth :
  Forall (obeys xs) rules -> forall i, quotient_value xs (rewritten depth rules i) = value xs (X i).
Proof.
  rewrite Forall_forall; intro obeyed.
  assert (plain : forall i, quotient_value xs (PEX Z i, xH) = value xs (X i)).
  { intro; unfold quotient_value; cbn; field. }
  induction depth; intro i; cbn [rewritten]; trivial; destruct find eqn:found; trivial.
  apply find_some in found as [listed <-%Pos.eqb_eq]; rewrite as_fraction_value by trivial; symmetry; now apply obeyed.
Qed.

Definition vanishes (rules : list rule) (p : polynomial) : bool :=
  let top := fst (as_fraction (rewritten (length rules) rules) p) in
  Peq Zeq_bool (norm_subst 0%Z 1%Z Z.add Z.mul Z.sub Z.opp Zeq_bool Z.quotrem 0 [] top) (Pc 0%Z).

Lemma vanishes_sound xs rules p : Forall (obeys xs) rules -> vanishes rules p = true -> value xs p = 0.
Proof.
  intros obeyed zero; rewrite <- (as_fraction_value _ _ _ (rewritten_value _ _ (length rules) obeyed)).
  unfold quotient_value; replace (whole_value _ _) with 0; [unfold Rdiv; ring|].
  pose proof (Eq_ext Rplus Rmult Ropp) as congruences; pose proof (Rth_ARth (Eqsth R) congruences RTheory) as laws.
  symmetry; exact (ring_correct (Eqsth R) congruences laws R_rm R_power_theory (Ztriv_div_th (Eqsth R) IZR)
                     0 xs [] _ (PEc 0%Z) I zero).
Qed.
