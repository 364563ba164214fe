(** Laws are probability vectors, and [sampled] is the law of the paper's empirical model. *)
From QVI Require Import library.Sampling.

Definition mass {A} (l : law A) (x : A) : R := mean l (fun y => indicator (y = x)).
Definition product_over {A} (l : list A) (f : A -> R) : R := fold_right (fun x rest => f x * rest) 1 l.

(** * Totals and laws *)

Theorem total_is_the_sum {A} (l : list A) f : NoDup l -> (forall x, In x l) -> total f = sum_over l f.
Proof. intros Distinct Cover. now apply total_along. Qed.

Theorem every_law_is_a_probability_vector {A} `{Finite A} (l : law A) :
  (forall x, 0 <= mass l x) /\ total (mass l) = 1 /\ forall f, mean l f = total (fun x => f x * mass l x).
Proof.
  repeat split.
  - intros x. apply mean_ge. intros y. apply indicator_range.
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
  rewrite One, Rmult_1_l in Means. unfold mass. rewrite <- Means. apply total_single.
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
    unfold mass. induction ys as [| y ys IH]; simpl; [now apply indicator_true |].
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
