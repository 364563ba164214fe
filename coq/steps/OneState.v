(** Worlds of one state: for an exported proof that mentions states or pairs although its statement does not, and for
    a counterexample in which only the number of pairs matters. *)
From QVI Require Export library.Sums.

Fixpoint actions (others : nat) : Type := match others with O => unit | S fewer => option (actions fewer) end.

Fixpoint all_actions (others : nat) : list (actions others) :=
  match others with O => [tt] | S fewer => None :: map Some (all_actions fewer) end.

Lemma all_actions_enumerate others : enumerates (all_actions others).
Proof.
  induction others as [|fewer [distinct complete]]; split.
  - repeat constructor; auto.
  - intros []; now left.
  - constructor; [now intros (? & ? & _)%in_map_iff | apply FinFun.Injective_map_NoDup; trivial; now intros ? ? [=]].
  - intros [action|]; [right; now apply in_map | now left].
Qed.

Definition first_action (others : nat) : actions others := match others with O => tt | S _ => None end.

Lemma has_first_action others (x : unit) : exists _ : actions others, tt = x.
Proof. exists (first_action others); now destruct x. Qed.

(** The world with [S others] pairs. *)
Definition one_state_world (others : nat) : world :=
  {| state := fun _ => tt; some_pair := first_action others; has_action := has_first_action others;
     finite_states := ex_intro _ _ (all_actions_enumerate 0);
     finite_pairs := ex_intro _ _ (all_actions_enumerate others) |}.

Lemma pairs_of_one_state_world others : total (fun _ : Pair (one_state_world others) => 1) = IZR (Z.of_nat (S others)).
Proof.
  rewrite <- INR_IZR_INZ; etransitivity; [apply (total_along _ _ (all_actions_enumerate others))|].
  rewrite sum_one; f_equal; induction others; cbn; now rewrite ?map_length, ?IHothers.
Qed.
