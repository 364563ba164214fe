(** Independent families and empirical laws. *)
From QVI Require Export library.Laws.

(** * Independent families *)

Section Families.
  Context {I B : Type} (laws : I -> law B) (start : I -> B).

  Lemma update_same (f : I -> B) i b : update f i b i = b.
  Proof. now apply ite_true. Qed.

  Lemma update_other (f : I -> B) i j b : j <> i -> update f i b j = f j.
  Proof. apply ite_false. Qed.

  (** [independent], with only the listed coordinates drawn. *)
  Fixpoint drawn_at (indices : list I) : law (I -> B) :=
    match indices with
    | [] => point start
    | i :: rest => draw b <- laws i ;; draw f <- drawn_at rest ;; point (update f i b)
    end.

  Lemma independent_drawn_at : independent laws start = drawn_at (elements I).
  Proof. reflexivity. Qed.

  Context `{Finite I}.

  (** Drawing one coordinate afresh leaves the law as it was. *)
  Lemma independent_redraw i g :
    mean (independent laws start) g =
    mean (independent laws start) (fun f => mean (laws i) (fun b => g (update f i b))).
  Proof.
    rewrite independent_drawn_at. generalize (proj2 (elements_enumerate I) i). revert g.
    induction (elements I) as [| j rest IH]; intros g Listed; [easy |]. simpl.
    destruct (classic (j = i)) as [-> | Other].
    - symmetry. apply mean_eq. intros old. rewrite mean_swap.
      apply mean_ext. intros b. apply mean_ext. intros f. f_equal.
      extensionality k. unfold update. by_indicators; reflexivity.
    - apply mean_ext. intros c. rewrite IH by now destruct Listed.
      apply mean_ext. intros f. apply mean_ext. intros b. f_equal.
      extensionality k. unfold update. by_indicators; congruence.
  Qed.

  Lemma independent_surely (C : I -> B -> Prop) : (forall i, mean (laws i) (fun b => indicator (C i b)) = 1) ->
    mean (independent laws start) (fun f => indicator (forall i, C i (f i))) = 1.
  Proof.
    intros Sure. rewrite (mean_ext _ _ (fun f => indicator (forall i, In i (elements I) -> C i (f i)))).
    2: { intros f. apply indicator_iff. pose proof (proj2 (elements_enumerate I)). split; auto. }
    rewrite independent_drawn_at. induction (elements I) as [| j rest IH]; simpl; [now apply indicator_true |].
    rewrite <- (mean_const (laws j) 1). apply (mean_ext_surely _ _ _ _ (Sure j)). intros b Latest.
    rewrite <- (mean_const (drawn_at rest) 1). apply (mean_ext_surely _ _ _ _ IH). intros f Earlier.
    apply indicator_true. intros i Listed. unfold update. by_indicators; [congruence |].
    apply Earlier. destruct Listed; congruence.
  Qed.

  Lemma independent_marginal i g : mean (independent laws start) (fun f => g (f i)) = mean (laws i) g.
  Proof.
    rewrite (independent_redraw i). apply mean_eq. intros f.
    apply mean_ext. intros b. now rewrite update_same.
  Qed.
End Families.

Lemma sampled_row {W} (P : model W) n z g :
  mean (sampled P (INR n)) (fun sample => g (sample z)) = mean (empirical (P z) n) g.
Proof. unfold sampled. now rewrite (independent_marginal _ _ z g), to_nat_INR. Qed.

(** * Empirical laws *)

Lemma latest_weight n : 0 <= / INR (S n) <= 1.
Proof.
  rewrite S_INR. pose proof (pos_INR n). split.
  - apply Rlt_le, Rinv_0_lt_compat. lra.
  - rewrite <- Rinv_1 at 2. apply Rinv_le_contravar; lra.
Qed.

Section Draws.
  Context {A : Type} (p : law A) (f : A -> R).

  (** The mean of g(f(Y_1) + ... + f(Y_n)), for independent draws Y_i from p. *)
  Definition mean_of_sum (n : nat) (g : R -> R) : R := mean (empirical p n) (fun e => g (INR n * mean e f)).

  Lemma mean_of_sum_0 g : mean_of_sum 0 g = g 0.
  Proof. unfold mean_of_sum. simpl. now rewrite Rmult_0_l. Qed.

  Lemma mean_of_sum_S n g : mean_of_sum (S n) g = mean p (fun y => mean_of_sum n (fun s => g (f y + s))).
  Proof.
    unfold mean_of_sum. cbn [empirical bind point mean].
    apply mean_ext. intros y. apply mean_ext. intros e. f_equal.
    rewrite mean_mix, S_INR by apply latest_weight. simpl. pose proof (pos_INR n). field. lra.
  Qed.

  Lemma mean_of_sum_ext n g h : (forall s, g s = h s) -> mean_of_sum n g = mean_of_sum n h.
  Proof. intros Same. apply mean_ext. intros e. apply Same. Qed.

  Lemma mean_of_sum_exp n : mean_of_sum n exp = mean p (fun y => exp (f y)) ^ n.
  Proof.
    induction n as [| n IH].
    - now rewrite mean_of_sum_0, exp_0.
    - rewrite mean_of_sum_S, <- tech_pow_Rmult, <- IH, Rmult_comm, <- mean_scale. apply mean_ext. intros y.
      unfold mean_of_sum. rewrite Rmult_comm, <- mean_scale. apply mean_ext. intros e. apply exp_plus.
  Qed.
End Draws.
