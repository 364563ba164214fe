(** Sums over lists and over finite types, and maxima on finite types. *)
Require Import Permutation.
From QVI Require Export library.Numbers.

(** * Lists *)

Section Lists.
  Context {A : Type}.
  Implicit Types (l : list A) (f g : A -> R).

  Lemma sum_ext l f g : (forall x, f x = g x) -> sum_over l f = sum_over l g.
  Proof. intros Same. f_equal. now apply functional_extensionality. Qed.

  Lemma sum_zero l : sum_over l (fun _ => 0) = 0.
  Proof. induction l; simpl; lra. Qed.

  Lemma sum_add l f g : sum_over l (fun x => f x + g x) = sum_over l f + sum_over l g.
  Proof. induction l; simpl; lra. Qed.

  Lemma sum_scale l c f : sum_over l (fun x => c * f x) = c * sum_over l f.
  Proof. induction l; simpl; nra. Qed.

  Lemma sum_mono l f g : (forall x, f x <= g x) -> sum_over l f <= sum_over l g.
  Proof. intros Below. induction l as [| x l IH]; simpl; [| specialize (Below x)]; lra. Qed.

  Lemma sum_app l l' f : sum_over (l ++ l') f = sum_over l f + sum_over l' f.
  Proof. induction l; simpl; lra. Qed.

  Lemma sum_map {B} (s : B -> A) (l : list B) f : sum_over (map s l) f = sum_over l (fun x => f (s x)).
  Proof. induction l; simpl; lra. Qed.

  Lemma sum_permutation l l' f : Permutation l l' -> sum_over l f = sum_over l' f.
  Proof. induction 1; simpl; lra. Qed.

  Lemma sum_one l : sum_over l (fun _ => 1) = INR (length l).
  Proof. induction l; cbn [length]; rewrite ?S_INR; simpl; lra. Qed.

  Lemma sum_single l f i : NoDup l -> sum_over l (fun j => indicator (j = i) * f j) = indicator (In i l) * f i.
  Proof.
    induction 1 as [| x l Fresh _ IH]; simpl.
    - rewrite indicator_false by tauto. ring.
    - rewrite IH. by_indicators; subst; tauto || ring.
  Qed.
End Lists.

Lemma series_0 f : series f 0 = 0.
Proof. unfold series. now rewrite to_nat_0. Qed.

Lemma series_S f n : series f (INR (S n)) = series f (INR n) + f (INR n).
Proof. unfold series. rewrite !to_nat_INR, seq_S, sum_app. simpl. ring. Qed.

(** * Finite types *)

Lemma elements_enumerate A `{F : Finite A} : enumerates (elements A).
Proof. exact (epsilon_spec _ _ F). Qed.

Lemma finite_of_cover {A} (l : list A) : (forall x, In x l) -> Finite A.
Proof.
  intros Cover. exists (nodup (fun x y => excluded_middle_informative (x = y)) l). split.
  - apply NoDup_nodup.
  - intros x. now apply nodup_In.
Qed.

Lemma same_subset {A} (u v : A -> Prop) : (forall x, u x <-> v x) -> u = v.
Proof. intros Same. extensionality x. apply propositional_extensionality, Same. Qed.

Lemma subsets_of_list {A} (l : list A) :
  exists subsets, forall u : A -> Prop, (forall x, u x -> In x l) -> In u subsets.
Proof.
  induction l as [| a l [subsets IH]].
  - exists [fun _ => False]. intros u Inside. left. apply same_subset. firstorder.
  - exists (subsets ++ map (fun u x => u x \/ a = x) subsets). intros u Inside.
    apply in_or_app. destruct (classic (u a)) as [Has | Lacks].
    + right. apply in_map_iff. exists (fun x => u x /\ a <> x). split.
      * apply same_subset. intros x. destruct (classic (a = x)); subst; tauto.
      * apply IH. firstorder.
    + left. apply IH. intros x Hx. destruct (Inside x Hx); congruence || assumption.
Qed.

#[export] Instance finite_subsets A `{F : Finite A} : Finite (A -> Prop).
Proof.
  destruct F as [l [_ Cover]], (subsets_of_list l) as [subsets All].
  apply (finite_of_cover subsets). auto.
Qed.

Section Totals.
  Context {A : Type}.
  Implicit Types f g : A -> R.

  Lemma total_ext f g : (forall x, f x = g x) -> total f = total g.
  Proof. apply sum_ext. Qed.

  Lemma total_zero : total (fun _ : A => 0) = 0.
  Proof. apply sum_zero. Qed.

  Lemma total_add f g : total (fun x => f x + g x) = total f + total g.
  Proof. apply sum_add. Qed.

  Lemma total_scale c f : total (fun x => c * f x) = c * total f.
  Proof. apply sum_scale. Qed.

  Lemma total_mono f g : (forall x, f x <= g x) -> total f <= total g.
  Proof. apply sum_mono. Qed.

  (** A total may be computed along any enumeration. *)
  Lemma total_along l f : enumerates l -> total f = sum_over l f.
  Proof.
    intros Listed. destruct (@elements_enumerate A (ex_intro _ l Listed)), Listed.
    apply sum_permutation, NoDup_Permutation; firstorder.
  Qed.

  Context `{F : Finite A}.

  Lemma total_single f i : total (fun j => indicator (j = i) * f j) = f i.
  Proof.
    destruct (elements_enumerate A) as [Distinct Cover].
    unfold total. rewrite sum_single, indicator_true by auto. ring.
  Qed.

  Lemma total_involution (s : A -> A) f : (forall x, s (s x) = x) -> total (fun x => f (s x)) = total f.
  Proof.
    intros Twice. destruct (elements_enumerate A) as [Distinct Cover].
    unfold total. rewrite <- sum_map. symmetry. apply sum_permutation, NoDup_Permutation_bis.
    - assumption.
    - now rewrite map_length.
    - intros x _. rewrite <- (Twice x). now apply in_map.
  Qed.

  Lemma maximum_within (C : A -> Prop) f a : C a -> exists best, C best /\ forall y, C y -> f y <= f best.
  Proof.
    intros Ca. destruct F as [l [_ Cover]].
    enough (exists best, C best /\ forall y, In y l -> C y -> f y <= f best) by firstorder.
    clear Cover. induction l as [| b l [best [Cbest IH]]].
    - now exists a.
    - destruct (classic (C b /\ f best <= f b)) as [[Cb Better] | Worse].
      + exists b. split; [assumption |]. intros y [-> | Later] Cy; [| specialize (IH y Later Cy)]; lra.
      + exists best. split; [assumption |]. intros y [-> | Later] Cy; [| now apply IH].
        apply Rlt_le, Rnot_le_lt. tauto.
  Qed.

  Lemma maximum_exists f (a : A) : exists best, forall y, f y <= f best.
  Proof. destruct (maximum_within (fun _ => True) f a I) as [best [_ Largest]]. eauto. Qed.

  Lemma bounded f (a : A) : exists b, forall y, - b <= f y <= b.
  Proof.
    destruct (maximum_exists (fun y => Rabs (f y)) a) as [best Largest].
    exists (Rabs (f best)). intros y. apply abs_le_iff, Largest.
  Qed.

  Lemma argmax_largest default f y : f y <= f (argmax default f).
  Proof. revert y. unfold argmax. apply epsilon_spec, maximum_exists, default. Qed.
End Totals.
