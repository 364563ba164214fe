(** The paper's chains: a world with so many of them, their values, and the exported statements in their notation. *)
From QVI Require Import refutations.Worlds meaning.Hypotheses.
From QVI Require Export library.Setting.

(** * Worlds of chains *)

Lemma total_swap {A B} (f : A -> B -> R) : total (fun a => total (f a)) = total (fun b => total (fun a => f a b)).
Proof.
  unfold total at 1 4. induction (elements A) as [| a rest IH]; simpl.
  - now rewrite total_zero.
  - now rewrite total_add, IH.
Qed.

Lemma one_loop_a_chain I `{Finite I} first g Discount : loops (some_chains I first g Discount) = total (fun _ : I => 1).
Proof.
  transitivity (total (fun z => total (fun i : I => indicator (z = (i, Loop)) * 1))).
  - apply total_ext. intros [j spot]. rewrite <- (total_single (fun _ => indicator _) j).
    apply total_ext. intros i. simpl. by_indicators; congruence || ring.
  - rewrite total_swap. apply total_ext. intros i.
    exact (total_single (F := finite_pairs (chain_world I first)) (fun _ => 1) (i, Loop)).
Qed.

(** m chains. The pair z0 leads to the loop z1, and z2 is another loop if there is one. *)
Lemma chains_exist g (m : positive) : 2 / 5 <= g < 1 -> exists (S : setting) (C : chains) z0 z1 z2,
  γ = g /\ loops C = IZR (Zpos m) /\ N = 3 * loops C /\ leads C z0 z1 /\ loop z2 /\ (m <> 1%positive -> z1 <> z2) /\
  every_loop_entered C.
Proof.
  intros Discount. destruct (Pos2Nat.is_succ m) as [top Count].
  pose (first := capped top 0). pose (last := capped top top).
  exists _, (some_chains _ first g Discount), (first, Entry), (first, Loop), (last, Loop). repeat split; try easy.
  - now rewrite one_loop_a_chain, size_up_to, <- Count, INR_IZR_INZ, positive_nat_Z.
  - apply a_third_are_loops.
  - intros Several Same%(f_equal (fun z => number (fst z))). simpl in Same. lia.
  - apply loops_are_entered.
Qed.

(** * A loop *)

Section OneLoop.
  Context {S : setting} (C : chains).

  (** The exported statements take the two fields of [chains] as one hypothesis. *)
  Lemma chained z : loop z ->
    (forall u, state u = state z -> u = z) /\ (forall u, state u = onward z -> ~ loop u /\ onward u = onward z).
  Proof. intros Loop. split; intros u; [now apply sole_action | now apply absorbing]. Qed.

  Context (z : Pair W) (Loop : loop z).

  Lemma leaving_is_seen : onward z <> state z.
  Proof. intros Same. now apply (absorbing z z). Qed.

  Lemma row_of_loop p : M C (shared p) z = coin p (state z) (onward z).
  Proof. unfold M, shared. now rewrite indicator_true, Rmult_1_l. Qed.

  Lemma value_of_loop p : 0 <= p <= 1 -> Q C (shared p) z = 1 / (1 - γ * p).
  Proof.
    intros Chance. pose proof discount. set (values := Q C (shared p)).
    assert (Solves : forall u, values u =
                               indicator (loop u) + γ * mean (M C (shared p) u) (fun y => values (greedy values y))).
    { intros u. apply (optimal_solves _ (fun u => indicator (loop u))). lra. }
    assert (Sink : values (greedy values (onward z)) = 0).
    { destruct (absorbing z _ Loop (proj1 (greedy_spec values (onward z)))) as [NoLoop Stays].
      specialize (Solves (greedy values (onward z))). unfold M in Solves.
      rewrite indicator_false, Rmult_0_l, mean_coin, Stays in Solves by (assumption || lra). nra. }
    specialize (Solves z). rewrite row_of_loop, mean_coin, Sink, indicator_true in Solves by assumption.
    rewrite (sole_action z _ Loop (proj1 (greedy_spec values (state z)))) in Solves.
    field_simplify_eq; nra.
  Qed.
End OneLoop.

(** * Exported statements *)

(** To compare a probability with a mean, Coq is to unfold the first. Unfolding the second would list all the runs. *)
Global Strategy expand [Pr].

(** In the hypothesis H, writes M and Q for the models and their values, and the number g for γ, given γ = g. *)
Ltac in_notation C Discount H :=
  repeat change (fun z => coin (indicator (loop z) * ?p) (state z) (onward z)) with (M C (shared p)) in H;
  repeat change (optimal (M C ?p) _ γ) with (Q C p) in H;
  change (total (fun z => indicator (loop z))) with (loops C) in H;
  change (total (fun _ : Pair W => 1)) with N in H;
  rewrite Discount in H.

(** In H, writes the number p for a formula of that value in the place of a staying probability. *)
Ltac staying p H :=
  match type of H with
  | context [shared ?formula] => progress replace formula with p in H by (rewrite ?rpow_2; field)
  end.

(** Splits the hypotheses of a statement, and proves those that are in the context or are linear. *)
Ltac easy_hypotheses C := repeat apply conj; try solve [lra | exact (chained C) | eexists; reflexivity | tauto].
