(** Errors at two pairs need not be independent, given the numbers of draws.

    Take two chains, γ = 1/2 and ε = 3/80. The loops stay with the chance 2/3 in M_0 and 4/5 in M_1, and an entry is
    worth 3/4 or 5/6. Estimate it by 3/4 + k/(12 T), if k of the T draws from its loop stay. Draw once from each loop,
    and from the first again if the two agree. Given one draw each, exactly one of the two estimates errs. *)
From QVI Require Import exported.Claims schemas.Interaction refutations.Chains.

Definition estimate (k T : R) : R := 3 / 4 + k / (12 * T).

Section Test.
  Context {S : setting} (C : chains) (z1 z2 : Pair W) (Loop1 : loop z1) (Loop2 : loop z2) (Different : z1 <> z2).

  Definition next_pair (past : run W) : option (Pair W) :=
    match past with
    | [] => Some z1
    | [_] => Some z2
    | [(_, Some (_, y2)); (_, Some (_, y1))] => ite (y1 = state z1 <-> y2 = state z2) (Some z1) None
    | _ => None
    end.
  Definition test : algorithm W := Algorithm 3 (fun past => point (O, next_pair past)).

  Definition once_each (h : run W) : Prop := visits h z1 = 1 /\ visits h z2 = 1.
  Definition stopped (y1 y2 : State W) : run W := [(O, None); (O, Some (z2, y2)); (O, Some (z1, y1))].

  Lemma stopped_once_each y1 y2 : once_each (stopped y1 y2).
  Proof.
    unfold once_each, stopped. rewrite !visits_stop, !visits_draw. unfold visits. simpl.
    by_indicators; congruence || lra.
  Qed.

  Lemma stays_when_stopped y1 y2 :
    transitions (stopped y1 y2) z1 (state z1) = indicator (y1 = state z1) /\
    transitions (stopped y1 y2) z2 (state z2) = indicator (y2 = state z2).
  Proof. unfold transitions. simpl. split; by_indicators; congruence || lra. Qed.

  (** Two runs have one draw each: those in which just one of the loops stays. *)
  Lemma two_runs p (event : run W -> Prop) : 0 <= p <= 1 ->
    Pr (interact test (M C (shared p))) (fun h => event h /\ once_each h) =
    p * (1 - p) * (indicator (event (stopped (state z1) (onward z2))) +
                   indicator (event (stopped (onward z1) (state z2)))).
  Proof.
    intros Chance. pose proof (leaving_is_seen C z1 Loop1). pose proof (leaving_is_seen C z2 Loop2).
    transitivity (mean (M C (shared p) z1) (fun y1 => mean (M C (shared p) z2) (fun y2 =>
                    ite (y1 = state z1 <-> y2 = state z2) 0 (indicator (event (stopped y1 y2)))))).
    - apply (mean_ext (M C _ z1)). intros y1. apply (mean_ext (M C _ z2)). intros y2.
      cbn [continue test choose next_pair bind point mean fst snd].
      unfold ite. destruct excluded_middle_informative.
      + apply (mean_eq (M C _ z1)). intros y. apply indicator_false. intros (_ & Once & _). revert Once.
        rewrite !visits_draw. unfold visits. simpl. by_indicators; congruence || lra.
      + apply indicator_iff. pose proof (stopped_once_each y1 y2). tauto.
    - rewrite !row_of_loop, !mean_coin by assumption.
      rewrite ite_true, ite_false, ite_false, ite_true by tauto. ring.
  Qed.

  Definition errs p z (h : run W) : Prop :=
    3 / 80 < Rabs (1 / 2 * Q C (shared p) z - estimate (transitions h z (state z)) (visits h z)).

  (** After one draw the estimate errs on M_0 if the draw stays, and on M_1 if it leaves. *)
  Lemma errs_after_one_draw p z h (stays : Prop) : γ = 1 / 2 -> p = 2 / 3 \/ p = 4 / 5 -> loop z ->
    visits h z = 1 -> transitions h z (state z) = indicator stays -> errs p z h <-> (stays <-> p = 2 / 3).
  Proof.
    intros Discount Member Loop Once Stays. unfold errs, estimate.
    rewrite value_of_loop, Discount, Once, Stays by (assumption || lra).
    destruct Member as [-> | ->]; by_indicators; unfold Rabs; destruct Rcase_abs; intuition lra.
  Qed.

  Lemma errors_are_dependent p : γ = 1 / 2 -> p = 2 / 3 \/ p = 4 / 5 ->
    let runs := interact test (M C (shared p)) in
    let given event := Pr runs (fun h => event h /\ once_each h) / Pr runs once_each in
    0 < Pr runs once_each /\ given (fun h => errs p z1 h /\ errs p z2 h) <> given (errs p z1) * given (errs p z2).
  Proof.
    intros Discount Member. cbv zeta beta.
    replace (Pr _ once_each) with (Pr (interact test (M C (shared p))) (fun h => True /\ once_each h))
      by (apply mean_ext; intro; apply indicator_iff; tauto).
    assert (Errs : forall y1 y2, errs p z1 (stopped y1 y2) = (y1 = state z1 <-> p = 2 / 3) /\
                                 errs p z2 (stopped y1 y2) = (y2 = state z2 <-> p = 2 / 3)).
    { intros y1 y2. destruct (stopped_once_each y1 y2), (stays_when_stopped y1 y2).
      split; now apply propositional_extensionality, errs_after_one_draw. }
    rewrite !two_runs, (indicator_true True) by (easy || lra).
    destruct (Errs (state z1) (onward z2)) as [-> ->], (Errs (onward z1) (state z2)) as [-> ->].
    pose proof (leaving_is_seen C z1 Loop1). pose proof (leaving_is_seen C z2 Loop2).
    assert (Opposite : forall A B : Prop, (A <-> ~ B) -> indicator A + indicator B = 1).
    { intros A B. by_indicators; tauto || lra. }
    clear Errs. rewrite !(indicator_false (_ /\ _)), !Opposite by (generalize (p = 2 / 3); intro; tauto).
    destruct Member as [-> | ->]; lra.
  Qed.
End Test.

Local Opaque interact.

Theorem refutation_conditional_independence : ~ statement_conditional_independence.
Proof.
  intros Claim.
  destruct (chains_exist (1 / 2) 2) as (S & C & z0 & z1 & z2 & Discount & _ & Pairs & [Loop1 _] & Loop2 & Several & _);
    [lra |].
  assert (Different : z1 <> z2) by now apply Several.
  pose proof (fun p => errors_are_dependent C z1 z2 Loop1 Loop2 Different p Discount) as Dependent.
  specialize (Claim W (test z1 z2) (3 / 80) γ estimate loop onward 1 1 z1 z2).
  in_notation C Discount Claim. staying (4 / 5) Claim. staying (2 / 3) Claim.
  lapply Claim; clear Claim.
  - intros [Independent | Independent]; revert Independent; apply Dependent; lra.
  - easy_hypotheses C; apply Dependent; lra.
Qed.
