(** Laws are probability vectors, [sampled] is the law of the paper's empirical model, and [uniform] is uniform. *)
From QVI Require Import library.Sampling schemas.Uniform library.Setting.

Definition product_over {A} (l : list A) (f : A -> R) : R := fold_right (fun x rest => f x * rest) 1 l.

(** * Totals and laws *)

Theorem total_is_the_sum {A} (l : list A) f : NoDup l -> (forall x, In x l) -> total f = sum_over l f.
Proof. intros Distinct Cover. now apply total_along. Qed.

Theorem every_law_is_a_probability_vector {A} `{Finite A} (l : law A) :
  (forall x, 0 <= mass l x) /\ total (mass l) = 1 /\ forall f, mean l f = total (fun x => f x * mass l x).
Proof.
  repeat split.
  - apply mass_nonnegative.
  - rewrite <- (mean_const l 1), mean_by_mass. apply total_ext. intros x. symmetry. apply Rmult_1_l.
  - apply mean_by_mass.
Qed.

Lemma law_of_weights {A} (a : A) points w : (forall x, 0 <= w x) ->
  exists l : law A, forall f, sum_over points (fun x => f x * w x) = sum_over points w * mean l f.
Proof.
  intros Weights. induction points as [| x points [l IH]]; simpl.
  - exists (point a). intros f. ring.
  - pose proof (sum_mono points _ _ Weights) as Rest. rewrite sum_zero in Rest.
    destruct (fraction_of (w x) (w x + sum_over points w)) as (s & Share & Part); [specialize (Weights x); lra |].
    exists (mix s (point x) l). intros f. rewrite mean_mix, IH by assumption. simpl.
    set (whole := w x + sum_over points w) in *.
    replace (sum_over points w) with (whole - w x) by (unfold whole; ring). rewrite Part. ring.
Qed.

(** So a statement about every [model W] covers every matrix of transition probabilities. *)
Theorem every_probability_vector_is_a_law {A} `{Finite A} (w : A -> R) :
  (forall x, 0 <= w x) -> total w = 1 -> exists l, forall x, mass l x = w x.
Proof.
  intros Weights One. assert (inhabited A) as [a].
  { unfold total in One. destruct (elements A); [simpl in One; lra | now constructor]. }
  destruct (law_of_weights a (elements A) w Weights) as [l Means]. exists l. intros x.
  specialize (Means (fun y => indicator (y = x))). fold (total w) in Means.
  rewrite One, Rmult_1_l in Means. unfold mass, Pr. rewrite <- Means. apply total_single.
Qed.

(** * The rows are independent *)

Lemma product_ext {A} (l : list A) f g : (forall x, In x l -> f x = g x) -> product_over l f = product_over l g.
Proof. intros Same. induction l as [| x l IH]; simpl in *; [| rewrite Same, IH]; auto. Qed.

Lemma drawn_at_product {I B} (laws : I -> law B) start g indices : NoDup indices ->
  mean (drawn_at laws start indices) (fun f => product_over indices (fun i => g i (f i))) =
  product_over indices (fun i => mean (laws i) (g i)).
Proof.
  induction 1 as [| i rest Fresh _ IH]; [reflexivity |]. simpl.
  rewrite <- IH, Rmult_comm, <- mean_scale. apply mean_ext. intros b.
  rewrite Rmult_comm, <- mean_scale. apply mean_ext. intros f.
  rewrite update_same. f_equal. apply product_ext. intros j Listed. rewrite update_other; congruence.
Qed.

Theorem rows_are_independent {W} (P : model W) (n : nat) (g : Pair W -> law (State W) -> R) :
  mean (sampled P (INR n)) (fun sample => product_over (elements (Pair W)) (fun z => g z (sample z))) =
  product_over (elements (Pair W)) (fun z => mean (empirical (P z) n) (g z)).
Proof.
  unfold sampled. rewrite to_nat_INR. apply (drawn_at_product (fun z => empirical (P z) n)), elements_enumerate, _.
Qed.

(** * Each row holds the frequencies of n independent draws *)

Section Draws.
  Context {A : Type} (p : law A).

  Fixpoint draws (n : nat) : law (list A) :=
    match n with
    | O => point []
    | S earlier => draw y <- p ;; draw ys <- draws earlier ;; point (y :: ys)
    end.

  Fixpoint frequencies (ys : list A) : law A :=
    match ys with
    | [] => p
    | y :: earlier => mix (/ INR (length ys)) (point y) (frequencies earlier)
    end.

  Theorem draws_are_independent ys : mass (draws (length ys)) ys = product_over ys (mass p).
  Proof.
    unfold mass, Pr. induction ys as [| y ys IH]; simpl; [now apply indicator_true |].
    rewrite <- IH, Rmult_comm, <- mean_scale. apply mean_ext. intros x.
    rewrite Rmult_comm, <- mean_scale. apply mean_ext. intros xs. by_indicators; congruence || ring.
  Qed.

  Theorem frequencies_are_averages ys f : INR (length ys) * mean (frequencies ys) f = sum_over ys f.
  Proof.
    induction ys as [| y ys IH]; [simpl; ring |]. cbn [frequencies length].
    rewrite mean_mix, S_INR by apply latest_weight. simpl. rewrite <- IH. pose proof (pos_INR (length ys)). field. lra.
  Qed.

  Lemma empirical_by_draws n : forall g,
    mean (empirical p n) (g n) = mean (draws n) (fun ys => g (length ys) (frequencies ys)).
  Proof.
    induction n as [| n IH]; intros g; [reflexivity |]. cbn [empirical draws bind point mean].
    apply mean_ext. intros y. exact (IH (fun k e => g (S k) (mix (/ INR (S k)) (point y) e))).
  Qed.
End Draws.

Theorem each_row_is_an_empirical_law {W} (P : model W) (n : nat) z g :
  mean (sampled P (INR n)) (fun sample => g (sample z)) = mean (draws (P z) n) (fun ys => g (frequencies (P z) ys)).
Proof. rewrite sampled_row. exact (empirical_by_draws (P z) n (fun _ => g)). Qed.

(** * What has probability 1 under [uniform] holds on the whole box *)

Lemma independent_mass {I B} `{Finite I} (laws : I -> law B) start f :
  mass (independent laws start) f = product_over (elements I) (fun i => mass (laws i) (f i)).
Proof.
  destruct (elements_enumerate I) as [Distinct Cover]. unfold mass, Pr.
  rewrite <- (drawn_at_product laws start (fun i b => indicator (b = f i))) by assumption.
  apply mean_ext. intros g. rewrite (indicator_iff _ (forall i, In i (elements I) -> g i = f i)).
  - clear Distinct Cover. induction (elements I) as [| i rest IH]; simpl; [now apply indicator_true |].
    rewrite <- IH. by_indicators; try ring; exfalso; firstorder congruence.
  - split; [now intros -> | intros Same; extensionality i; auto].
Qed.

Lemma uniform_below_mass n k : (k < n)%nat -> INR n * mass (uniform_below n) (INR k) = 1.
Proof.
  intros Below. unfold mass, Pr. rewrite uniform_below_sum. unfold series. rewrite to_nat_INR.
  rewrite (sum_ext _ _ (fun j => indicator (j = k) * 1)).
  - rewrite sum_single, indicator_true by (apply seq_NoDup || (apply in_seq; lia)). ring.
  - intros j. rewrite Rmult_1_r. apply indicator_iff. split; [apply INR_eq | now intros ->].
Qed.

Theorem uniform_misses_no_point {X : world} (sizes levels : Pair X -> nat) event :
  Pr (uniform (fun z => INR (sizes z))) event = 1 ->
  (forall z, levels z < sizes z)%nat -> event (fun z => INR (levels z)).
Proof.
  intros Sure Inside. apply NNPP. intros Missed.
  assert (Positive : 0 < mass (uniform (fun z => INR (sizes z))) (fun z => INR (levels z))).
  { unfold uniform. rewrite (independent_mass _ _ (fun z => INR (levels z))).
    induction (elements (Pair X)) as [| z rest IH]; simpl; [lra |]. rewrite to_nat_INR.
    pose proof (uniform_below_mass _ _ (Inside z)). pose proof (pos_INR (sizes z)).
    apply Rmult_lt_0_compat; [nra | assumption]. }
  apply (Rlt_not_le _ _ Positive), (mean_le_surely _ _ _ _ Sure). intros u Holds.
  rewrite indicator_false; [lra | congruence].
Qed.
