(** A world, for an exported proof that mentions states or pairs although its statement does not. *)
From QVI Require Export Symbols.

Lemma finite_unit : Finite unit.
Proof. exists [tt]; split; [repeat constructor; auto | intros []; now left]. Qed.

Definition one_state_world : world :=
  {| state := fun z => z; some_pair := tt; finite_states := finite_unit; finite_pairs := finite_unit;
     has_action := fun x => ex_intro _ x eq_refl |}.
