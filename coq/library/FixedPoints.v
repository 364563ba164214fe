(** A monotone contraction of tables has exactly one fixed point. The Bellman operators are such maps. *)
From QVI Require Export library.Laws.

Definition contraction {W} (gamma : R) (F : table W -> table W) : Prop :=
  forall Q Q' c, (forall z, Q z <= Q' z + c) -> forall z, F Q z <= F Q' z + gamma * c.

Section Contraction.
  Context {W : world} (gamma : R) (F : table W -> table W).
  Hypothesis Discount : 0 <= gamma < 1.
  Hypothesis Contracts : contraction gamma F.

  Lemma contraction_mono Q Q' : (forall z, Q z <= Q' z) -> forall z, F Q z <= F Q' z.
  Proof.
    intros Below z. enough (F Q z <= F Q' z + gamma * 0) by lra.
    apply Contracts. intros u. specialize (Below u). lra.
  Qed.

  (** The maximum principle: look at the pair where [low] exceeds [high] most. *)
  Lemma comparison low high :
    (forall z, low z <= F low z) -> (forall z, F high z <= high z) -> forall z, low z <= high z.
  Proof.
    intros Sub Super z. destruct (maximum_exists (fun u => low u - high u) z) as [worst Largest].
    assert (F low worst <= F high worst + gamma * (low worst - high worst)).
    { apply Contracts. intros u. specialize (Largest u). lra. }
    specialize (Sub worst). specialize (Super worst). specialize (Largest z). nra.
  Qed.

  Lemma constant_bounds : exists B, forall z, - B <= F (fun _ => - B) z /\ F (fun _ => B) z <= B.
  Proof.
    destruct (bounded (F (fun _ => 0)) (some_pair W)) as [b Bounded].
    assert (exists B, b = B * (1 - gamma)) as [B ->] by (exists (b / (1 - gamma)); field; lra).
    exists B. intros z. specialize (Bounded z).
    assert (F (fun _ => 0) z <= F (fun _ => - B) z + gamma * B) by (apply Contracts; intro; lra).
    assert (F (fun _ => B) z <= F (fun _ => 0) z + gamma * B) by (apply Contracts; intro; lra).
    lra.
  Qed.

  (** Knaster and Tarski: the supremum of the subsolutions is a solution. *)
  Lemma fixed_point_exists : exists Q, forall z, Q z = F Q z.
  Proof.
    pose (subsolution Q := forall z, Q z <= F Q z).
    assert (Supremum : forall z, {s | is_lub (fun v => exists Q, subsolution Q /\ v = Q z) s}).
    { intros z. apply completeness; destruct constant_bounds as [B Bounds].
      - exists B. intros v [Q [Sub ->]]. apply (comparison Q (fun _ => B) Sub), Bounds.
      - exists (- B), (fun _ => - B). split; [intro; apply Bounds | reflexivity]. }
    pose (top z := proj1_sig (Supremum z)).
    assert (Largest : forall Q, subsolution Q -> forall z, Q z <= top z).
    { intros Q Sub z. apply (proj2_sig (Supremum z)). eauto. }
    assert (Sub : subsolution top).
    { intros z. apply (proj2_sig (Supremum z)). intros v [Q [Sub ->]].
      apply (Rle_trans _ _ _ (Sub z)), contraction_mono, Largest, Sub. }
    exists top. intros z. apply Rle_antisym; [apply Sub |].
    apply Largest. exact (contraction_mono _ _ Sub).
  Qed.

  Lemma solution_solves z : solution F z = F (solution F) z.
  Proof. revert z. exact (epsilon_spec _ _ fixed_point_exists). Qed.

  Lemma solution_unique Q : (forall z, Q z = F Q z) -> forall z, Q z = solution F z.
  Proof.
    intros Solves z.
    apply Rle_antisym; apply comparison; intros u; rewrite <- ?Solves, <- ?solution_solves; apply Rle_refl.
  Qed.
End Contraction.

Section Bellman.
  Context {W : world}.
  Implicit Types (P : model W) (Q r : table W).

  Lemma greedy_spec Q x : state (greedy Q x) = x /\ forall z, state z = x -> Q z <= Q (greedy Q x).
  Proof.
    unfold greedy. apply epsilon_spec. destruct (has_action W x) as [z Owned].
    exact (maximum_within (fun z => state z = x) Q z Owned).
  Qed.

  Lemma backup_mono P pi pi' r gamma Q Q' c z : 0 <= gamma ->
    (forall y, Q (pi y) <= Q' (pi' y) + c) -> backup P pi r gamma Q z <= backup P pi' r gamma Q' z + gamma * c.
  Proof.
    intros Discount Below%(mean_mono (P z)). rewrite mean_add, mean_const in Below. unfold backup. nra.
  Qed.

  Lemma backup_contracts P pi r gamma : 0 <= gamma -> contraction gamma (backup P pi r gamma).
  Proof. intros Discount Q Q' c Below z. now apply backup_mono. Qed.

  Lemma bellman_contracts P r gamma : 0 <= gamma -> contraction gamma (bellman P r gamma).
  Proof.
    intros Discount Q Q' c Below z. apply backup_mono; [assumption |]. intros y.
    assert (Q' (greedy Q y) <= Q' (greedy Q' y)) by apply greedy_spec, greedy_spec.
    specialize (Below (greedy Q y)). lra.
  Qed.

  Lemma optimal_solves P r gamma z : 0 <= gamma < 1 -> optimal P r gamma z = bellman P r gamma (optimal P r gamma) z.
  Proof. intros Discount. now apply (solution_solves gamma), bellman_contracts. Qed.

  Lemma optimal_unique P r gamma Q : 0 <= gamma < 1 ->
    (forall z, Q z = bellman P r gamma Q z) -> forall z, Q z = optimal P r gamma z.
  Proof. intros Discount. now apply (solution_unique gamma), bellman_contracts. Qed.

  Lemma discounted_solves P pi r c z : 0 <= c < 1 -> discounted P pi r c z = backup P pi r c (discounted P pi r c) z.
  Proof. intros Discount. now apply (solution_solves c), backup_contracts. Qed.

  Lemma discounted_unique P pi r c Q : 0 <= c < 1 ->
    (forall z, Q z = backup P pi r c Q z) -> forall z, Q z = discounted P pi r c z.
  Proof. intros Discount. now apply (solution_unique c), backup_contracts. Qed.
End Bellman.
