(** The schemas of kernel/axioms/uniform.py: events of probability 1, and the uniform law on a box. *)
From QVI Require Import library.Sampling.

Lemma schema_almost_surely {A} (l : law A) (event : A -> Prop) f :
  mean l (fun y => indicator (event y)) = 1 -> mean l f = mean l (fun y => indicator (event y) * f y).
Proof.
  intros Sure. apply (mean_ext_surely _ _ _ _ Sure). intros y Inside. rewrite indicator_true by assumption. ring.
Qed.

(** * One coordinate *)

Lemma uniform_below_sum n f : INR n * mean (uniform_below n) f = series f (INR n).
Proof.
  induction n as [| n IH]; [simpl; rewrite series_0; ring |]. cbn [uniform_below].
  rewrite series_S, <- IH, mean_mix, S_INR by apply latest_weight. simpl. pose proof (pos_INR n). field. lra.
Qed.

Lemma series_ext f g n : (forall j, 0 <= INR j <= INR n - 1 -> f (INR j) = g (INR j)) ->
  series f (INR n) = series g (INR n).
Proof.
  induction n as [| n IH]; intros Same; [simpl; now rewrite !series_0 |].
  pose proof (pos_INR n). rewrite S_INR in Same. rewrite !series_S, IH, Same; [reflexivity | lra |].
  intros j Range. apply Same. lra.
Qed.

Lemma series_of_ones n : series (fun _ => 1) (INR n) = INR n.
Proof. unfold series. now rewrite sum_one, seq_length, to_nat_INR. Qed.

Lemma count_below k n : (k <= n)%nat -> series (fun x => indicator (x < INR k)) (INR n) = INR k.
Proof.
  induction 1 as [| n Later%le_INR IH].
  - rewrite (series_ext _ (fun _ => 1)); [apply series_of_ones |]. intros j Range. apply indicator_true. lra.
  - rewrite series_S, IH, indicator_false; lra.
Qed.

Lemma series_shift f n : series (fun x => f (x + 1)) (INR n) = series (fun x => indicator (1 <= x) * f x) (INR (S n)).
Proof.
  induction n as [| n IH]; rewrite series_S.
  - simpl. rewrite !series_0, indicator_false; lra.
  - rewrite IH, (series_S _ (S n)), S_INR, (indicator_true (1 <= INR n + 1)); pose proof (pos_INR n); lra.
Qed.

Lemma uniform_below_shift n f :
  mean (uniform_below (S n)) (fun x => indicator (x <= INR (S n) - 2) * f (x + 1)) =
  mean (uniform_below (S n)) (fun x => indicator (1 <= x) * f x).
Proof.
  apply (Rmult_eq_reg_l (INR (S n))); [| now apply not_0_INR].
  rewrite !uniform_below_sum, <- series_shift, series_S, S_INR, indicator_false, Rmult_0_l, Rplus_0_r by lra.
  apply series_ext. intros j Range. rewrite indicator_true; lra.
Qed.

(** * The box *)

Section Box.
  Context {W : world} (sizes : table W).

  Definition is_box : Prop := forall z, integer (sizes z) /\ 1 <= sizes z.

  Lemma side_of_box z : is_box -> exists n, sizes z = INR (S n).
  Proof.
    intros Box. destruct (Box z) as [Whole Positive].
    destruct (natural_INR (sizes z)) as [[| n] Side]; [split; [easy | lra] | simpl in Side; lra | eauto].
  Qed.

  Lemma schema_uniform_range : is_box ->
    mean (uniform sizes) (fun u => indicator (forall z, 0 <= u z /\ u z <= sizes z - 1)) = 1.
  Proof.
    intros Box. apply (independent_surely _ _ (fun z x => 0 <= x <= sizes z - 1)). intros z.
    destruct (side_of_box z Box) as [n ->]. apply (Rmult_eq_reg_l (INR (S n))); [| now apply not_0_INR].
    rewrite to_nat_INR, uniform_below_sum, (series_ext _ (fun _ => 1)), series_of_ones; [ring |].
    intros j. apply indicator_true.
  Qed.

  Lemma schema_uniform_marginal i k : is_box /\ (integer k /\ 0 <= k) /\ k <= sizes i ->
    mean (uniform sizes) (fun u => indicator (u i < k)) = k / sizes i.
  Proof.
    intros (Box & [count ->]%natural_INR & Within). unfold uniform.
    rewrite (independent_marginal _ _ i (fun x => indicator (x < INR count))).
    destruct (side_of_box i Box) as [n Side]. rewrite Side in *.
    rewrite <- (count_below count (S n)) at 1 by now apply INR_le.
    rewrite to_nat_INR, <- uniform_below_sum. field. now apply not_0_INR.
  Qed.

  (** Hold the other coordinates fixed, and shift the sum over this one. *)
  Lemma schema_uniform_shift i (f : table W -> R) : is_box ->
    mean (uniform sizes) (fun u => indicator (u i <= sizes i - 2) * f (fun z => u z + indicator (z = i))) =
    mean (uniform sizes) (fun u => indicator (1 <= u i) * f u).
  Proof.
    intros Box. unfold uniform. rewrite (independent_redraw _ _ i). symmetry. rewrite (independent_redraw _ _ i).
    apply mean_ext. intros u. destruct (side_of_box i Box) as [n ->]. rewrite to_nat_INR.
    rewrite (mean_ext _ _ (fun x => indicator (1 <= x) * f (update u i x))) by (intro; now rewrite update_same).
    rewrite <- uniform_below_shift. apply mean_ext. intros x. rewrite update_same. do 2 f_equal.
    extensionality z. unfold update. by_indicators; ring.
  Qed.
End Box.
