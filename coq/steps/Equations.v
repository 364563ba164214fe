(** The identities behind the kernel's normal form, and the congruences that carry them into a term. *)
From QVI Require Export library.Laws.

(** Every argument is explicit, so that Coq checks an exported step without solving for anything. *)

Lemma cast (P Q : Prop) : P = Q -> P -> Q.
Proof. now intros ->. Qed.

Lemma pointwise (A B : Type) (f g : A -> B) : (forall x, f x = g x) -> f = g.
Proof. apply functional_extensionality. Qed.

Lemma le_by_gaps a b c d : b - a = d - c -> (a <= b) = (c <= d).
Proof. intro; apply propositional_extensionality; lra. Qed.

Lemma lt_by_gaps a b c d : b - a = d - c -> (a < b) = (c < d).
Proof. intro; apply propositional_extensionality; lra. Qed.

Lemma lt_iff_not_le a b : (a < b -> ~ b <= a) /\ (~ b <= a -> a < b).
Proof. lra. Qed.

(** * Whole powers *)

Lemma zeroth_power a e : e = 0 -> rpow a e = 1.
Proof. apply (rpow_nat a e 0). Qed.

Lemma inverse_of_power a k : 1 / rpow a (IZR (Zpos k)) = rpow (1 / a) (IZR (Zpos k)).
Proof. unfold Rdiv; now rewrite !rpow_Z, !Rmult_1_l, powerRZ_inv'. Qed.

Lemma negative_power a e k : e = IZR (Zneg k) -> rpow a e = rpow (1 / a) (IZR (Zpos k)).
Proof. intros ->; rewrite <- inverse_of_power, !rpow_Z; symmetry; apply Rmult_1_l. Qed.

(** * Inverses. These hold at 0 too, as 1 / 0 is 0. *)

Lemma quotient a b : a / b = a * (1 / b).
Proof. unfold Rdiv; ring. Qed.

Lemma inverse_of_product a b : 1 / (a * b) = 1 / a * (1 / b).
Proof. unfold Rdiv; rewrite Rinv_mult; ring. Qed.

Lemma inverse_of_quotient a b : 1 / (a / b) = 1 / a * b.
Proof. unfold Rdiv; rewrite Rinv_mult, Rinv_inv; ring. Qed.

Lemma inverse_of_zero a : a = 0 -> 1 / a = 0.
Proof. intros ->; unfold Rdiv; rewrite Rinv_0; ring. Qed.

Lemma inverse_of_equal a b : a = b -> 1 / a = 1 / b.
Proof. now intros ->. Qed.

Lemma inverse_of_multiple a b c d : c * d = 1 -> a = d * b -> 1 / a = c * (1 / b).
Proof.
  intros product ->; rewrite inverse_of_product; f_equal.
  rewrite <- product; field; intros ->; lra.
Qed.

(** * Means and totals are linear *)

Fixpoint weighted (A : Type) (terms : list (R * (A -> R))) (value : (A -> R) -> R) : R :=
  match terms with
  | [] => 0
  | (c, f) :: rest => c * value f + weighted A rest value
  end.

Lemma linear_mean A (l : law A) f terms :
  (forall x, f x = weighted A terms (fun g => g x)) -> mean l f = weighted A terms (fun g => mean l g).
Proof.
  intro split; rewrite (pointwise _ _ _ _ split); clear split.
  induction terms as [|[c g] rest IH]; cbn [weighted].
  - apply mean_const.
  - now rewrite mean_add, mean_scale, IH.
Qed.

Lemma linear_total A f terms :
  (forall x, f x = weighted A terms (fun g => g x)) -> total f = weighted A terms (fun g => total g).
Proof.
  intro split; rewrite (pointwise _ _ _ _ split); clear split.
  induction terms as [|[c g] rest IH]; cbn [weighted].
  - rewrite <- (Rmult_0_l (total (fun _ : A => 0))) at 1; rewrite <- total_scale.
    f_equal; apply pointwise; intro; ring.
  - now rewrite total_add, total_scale, IH.
Qed.

Lemma mean_of_one A (l : law A) : mean l (fun _ => 1) = 1.
Proof. apply mean_const. Qed.
