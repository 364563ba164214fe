(** Small worlds, in which every state has one action. *)
From QVI Require Export library.FixedPoints.

Definition one_action_each (X : Type) `{Finite X} (x : X) : world :=
  Build_world X X (fun z => z) x _ _ (fun y => ex_intro _ y eq_refl).

Lemma greedy_has_no_choice X `{Finite X} (x : X) (Q : table (one_action_each X x)) y : greedy Q y = y.
Proof. exact (proj1 (greedy_spec Q y)). Qed.

(** * The numbers 0, ..., top as a finite type *)

Record up_to (top : nat) := { number : nat; not_above : (number <= top)%nat }.
Arguments number {top}.

Definition capped (top k : nat) : up_to top := {| not_above := Nat.le_min_r k top |}.

Lemma number_capped top k : (k <= top)%nat -> number (capped top k) = k.
Proof. apply Nat.min_l. Qed.

Lemma capped_number top (i : up_to top) : capped top (number i) = i.
Proof.
  destruct i as [k Bound]. unfold capped. simpl. generalize (Nat.le_min_r k top). rewrite (Nat.min_l _ _ Bound).
  intros Again. f_equal. apply proof_irrelevance.
Qed.

Lemma up_to_listed top : enumerates (map (capped top) (seq 0 (S top))).
Proof.
  split.
  - apply (NoDup_map_inv number). rewrite map_map, (map_ext_in _ (fun k => k)), map_id; [apply seq_NoDup |].
    intros k Listed%in_seq. apply number_capped. lia.
  - intros i. rewrite <- (capped_number top i). apply in_map, in_seq. pose proof (not_above top i). lia.
Qed.

#[export] Instance finite_up_to top : Finite (up_to top) := ex_intro _ _ (up_to_listed top).

Lemma size_up_to top : total (fun _ : up_to top => 1) = INR (S top).
Proof. now rewrite (total_along _ _ (up_to_listed top)), sum_one, map_length, seq_length. Qed.
