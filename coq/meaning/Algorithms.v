(** The type [algorithm] is rich enough to hold the paper's own algorithm.

    A lower bound over too poor a type would be empty. Here QVI's sampling is written as an algorithm, and the law of
    what it sees is exactly [sampled]. So Theorem 1 yields an algorithm that is correct in the sense of Theorem 2. *)
From QVI Require Import Statements library.Sampling library.Programs schemas.RealNumbers schemas.Interaction.

Section Sampling.
  Context {W : world}.

  Lemma draws_are_cost (h : run W) : total (visits h) = cost (fun _ => 1) h.
  Proof. apply total_ext. intros z. symmetry. apply Rmult_1_l. Qed.

  Lemma draws_of_later_rounds (A : algorithm W) P T remaining : forall past,
    total (visits past) + INR remaining <= T -> Pr (continue A P remaining past) (fun h => total (visits h) <= T) = 1.
  Proof.
    unfold Pr. induction remaining as [| later IH]; intros past Budget.
    - apply indicator_true. simpl in Budget. lra.
    - rewrite S_INR, draws_are_cost in Budget. pose proof (pos_INR later).
      simpl. apply mean_eq. intros [seed [z |]]; simpl.
      + apply mean_eq. intros y. apply IH. rewrite draws_are_cost, cost_draw. lra.
      + apply indicator_true. rewrite draws_are_cost, cost_stop. lra.
  Qed.

  Theorem one_draw_a_round (A : algorithm W) P T :
    INR (rounds A) <= T -> Pr (interact A P) (fun h => total (visits h) <= T) = 1.
  Proof. intros Budget. apply draws_of_later_rounds. rewrite draws_are_cost, cost_nil. lra. Qed.

  (** The first draw has weight 1, so the law from which the empirical one starts plays no part. *)
  Fixpoint sample_row (z : Pair W) (n : nat) : program W (law (State W)) :=
    match n with
    | O => Answer (point (state z))
    | S earlier => Ask z (fun y => and_then (sample_row z earlier) (fun e => Answer (mix (/ INR n) (point y) e)))
    end.

  Fixpoint sample_rows (pairs : list (Pair W)) (n : nat) : program W (model W) :=
    match pairs with
    | [] => Answer (fun z => point (state z))
    | z :: rest =>
        and_then (sample_row z n) (fun e => and_then (sample_rows rest n) (fun rows => Answer (update rows z e)))
    end.

  Lemma asks_then_answers {X Y} (code : program W X) (f : X -> Y) n :
    asks_at_most n code -> asks_at_most n (and_then code (fun x => Answer (f x))).
  Proof. intros Within. rewrite <- (Nat.add_0_r n). now apply asks_and_then. Qed.

  Lemma sample_row_asks z n : asks_at_most n (sample_row z n).
  Proof. induction n; simpl; auto using asks_then_answers. Qed.

  Lemma sample_rows_asks pairs n : asks_at_most (length pairs * n) (sample_rows pairs n).
  Proof.
    induction pairs as [| z rest IH]; [exact I |]. apply asks_and_then.
    - apply sample_row_asks.
    - intros e. now apply asks_then_answers.
  Qed.

  Lemma sample_row_law P z n : forall g, mean (outcome P (sample_row z (S n))) g = mean (empirical (P z) (S n)) g.
  Proof.
    induction n as [| n IH]; intros g.
    - simpl. apply mean_ext. intros y. f_equal. apply law_ext. intros f. rewrite Rinv_1, !mean_mix by lra. ring.
    - remember (S n) as earlier. cbn [sample_row outcome empirical bind mean].
      apply mean_ext. intros y. rewrite outcome_and_then. apply IH.
  Qed.

  Lemma sample_rows_law P n pairs : forall g h,
    (forall rows rows', (forall z, In z pairs -> rows z = rows' z) -> g rows = h rows') ->
    mean (outcome P (sample_rows pairs (S n))) g = mean (drawn_at (fun z => empirical (P z) (S n)) P pairs) h.
  Proof.
    induction pairs as [| z rest IH]; intros g h Agree; [now apply Agree |].
    cbn [sample_rows drawn_at bind mean]. rewrite outcome_and_then, sample_row_law. apply mean_ext. intros e.
    rewrite outcome_and_then. apply IH. intros rows rows' Same. apply Agree. intros u Listed.
    unfold update. by_indicators; [reflexivity |]. apply Same. destruct Listed; congruence.
  Qed.

  (** One algorithm, which knows nothing of P, makes n N draws and ends with an empirical model of the right law. *)
  Theorem sampling_is_an_algorithm (n : nat) : (1 <= n)%nat -> exists (A : algorithm W) (seen : run W -> model W),
    INR (rounds A) = total (fun _ : Pair W => 1) * INR n /\
    forall P g, mean (interact A P) (fun h => g (seen h)) = mean (sampled P (INR n)) g.
  Proof.
    intros Positive. pose (code := sample_rows (elements (Pair W)) n).
    exists (as_algorithm code (length (elements (Pair W)) * n)), (answer code (fun z => point (state z))). split.
    - unfold total. rewrite sum_one. apply mult_INR.
    - intros P g. rewrite answer_of_algorithm by apply sample_rows_asks.
      unfold sampled. rewrite to_nat_INR. destruct n; [lia |]. apply sample_rows_law.
      intros rows rows' Same. f_equal. extensionality z. apply Same, elements_enumerate, _.
  Qed.
End Sampling.
