(** Tactics that match an exported statement with its hand-written form.

    An exported statement takes its variables in the order of their names, capitals first. *)
From QVI Require Import schemas.RealNumbers.
From QVI Require Export library.Setting.

(** * Powers *)

(** [rewrite] does not reach under a binder. So name the power as a function, and rewrite that. *)
Definition raised (e x : R) : R := rpow x e.

Lemma raised_whole n : raised (IZR (Z.of_nat n)) = fun x => x ^ n.
Proof. extensionality x. now apply rpow_nat. Qed.

Lemma raised_half : raised (1 / 2) = sqrt.
Proof. extensionality x. apply rpow_half. Qed.

Ltac usual_power e equation :=
  repeat (progress change (rpow ?x e) with (raised e x); rewrite (equation : raised e = _)).
Ltac usual_forms :=
  usual_power 2 (raised_whole 2); usual_power 3 (raised_whole 3); usual_power 4 (raised_whole 4);
  usual_power (1 / 2) raised_half; rewrite ?rpow_INR; cbv beta;
  repeat (progress change (?a + IZR (Zneg ?p)) with (a - IZR (Zpos p))).

Ltac positive := repeat first
  [ assumption | lra | apply Rdiv_lt_0_compat | apply Rmult_lt_0_compat | apply pow_lt | apply exp_pos ].

Lemma Rpower_rpow x e : 0 < x -> Rpower x e = rpow x e.
Proof. intros Positive. now rewrite rpow_pos. Qed.

(** * Formulas *)

Lemma same_application {A B} (f g : A -> B) x y : f = g -> x = y -> f x = g y.
Proof. now intros -> ->. Qed.

Lemma same_forall {A} (C D : A -> Prop) : C = D -> (forall x, C x) = (forall x, D x).
Proof. now intros ->. Qed.

Ltac by_algebra := solve [unfold Rdiv; ring | field; repeat split; lra].

(** Proves two terms equal if they differ only by algebra, at any depth. It never asks Coq to convert two different
    terms, which on the real numbers can take for ever. *)
Ltac agree :=
  lazymatch goal with |- ?left = ?right => tryif constr_eq left right then reflexivity else agree_by_shape end
with agree_by_shape :=
  lazymatch goal with
  | |- @eq (_ -> _) (fun _ => _) _ => agree_at_a_point
  | |- @eq (_ -> _) _ (fun _ => _) => agree_at_a_point
  | |- (forall x, @?C x) = (forall y, @?D y) => refine (same_forall C D _); agree
  | |- @Nat.iter ?k ?A = @Nat.iter ?k' ?A => refine (f_equal (fun count => @Nat.iter count A) (_ : k = k')); agree
  | |- @eq R _ _ => first [by_algebra | agree_in_parts]
  | |- _ => agree_in_parts
  end
with agree_at_a_point := let x := fresh "x" in apply functional_extensionality; intros x; cbv beta; agree
with agree_in_parts := lazymatch goal with |- ?f ?x = ?g ?y => refine (same_application f g x y _ _); agree end.

Lemma restated (C D : Prop) : C = D -> C -> D.
Proof. now intros ->. Qed.

(** Unfolds the notation of Statements.v. *)
Ltac in_kernel_terms :=
  cbv beta zeta delta [
    β N Pr Var mass is_policy bellman backup iterate Rgt
    Qstar Vstar Qhat Qk ξ vstar σ 𝕍 starts_in_range error
    M Q shared loops draws α θ leads two_models loop_draws errs_at surely on_average p_γ too_few Equation_16] in *;
  repeat match goal with S := _ : setting |- _ => subst S end; cbn [W γ P r loop onward] in *.

Ltac setting_facts :=
  match goal with S : setting |- _ => pose proof (@discount S); pose proof (@horizon_above_one S) end.

(** Closes the goal with H, which says the same in the other notation. *)
Ltac same_as H :=
  cbv zeta in H |- *;
  lazymatch type of H with _ >= _ => apply Rge_le in H | _ => idtac end;
  lazymatch goal with |- _ >= _ => apply Rle_ge | |- _ => idtac end;
  revert H; refine (restated _ _ _); setting_facts;
  rewrite ?Rpower_rpow by positive; in_kernel_terms;
  rewrite ?norm_by_argmax, ?to_nat_INR; usual_forms; agree.

(** * Hypotheses *)

(** Proves a conjunction of hypotheses from the context and from the setting. *)
Ltac hypotheses :=
  setting_facts; in_kernel_terms; usual_forms;
  repeat match goal with H : _ /\ _ |- _ => destruct H | |- _ /\ _ => split end;
  try solve [assumption | lra | apply rewards | apply INR_natural | eauto using sole_action, absorbing].

(** From an instance of an exported statement, adds its conclusion to the context as H. *)
Tactic Notation "conclude" constr(instance) "as" ident(H) := lapply instance; [intros H | hypotheses].

(** Closes the goal with that conclusion. *)
Tactic Notation "by_instance" constr(instance) := let H := fresh in conclude instance as H; [same_as H].
