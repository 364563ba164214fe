(** The first four central moments of a sample mean. *)
From QVI Require Import library.Sampling.

Definition quartic (a0 a1 a2 a3 a4 x : R) : R := a0 + a1 * x + a2 * x ^ 2 + a3 * x ^ 3 + a4 * x ^ 4.

Section Centred.
  Context {A : Type} (p : law A) (f : A -> R).
  Hypothesis Centred : mean p f = 0.
  Let moment j := mean p (fun y => f y ^ j).

  Lemma quartic_of_draw a0 a1 a2 a3 a4 :
    mean p (fun y => quartic a0 a1 a2 a3 a4 (f y)) = a0 + a2 * moment 2 + a3 * moment 3 + a4 * moment 4.
  Proof. unfold quartic, moment. rewrite !mean_add, mean_const, !mean_scale, Centred. ring. Qed.

  (** By induction on the draws: a shifted quartic is a quartic, and its mean is a quartic in the shift. *)
  Lemma quartic_of_sum n : forall a0 a1 a2 a3 a4,
    mean_of_sum p f n (quartic a0 a1 a2 a3 a4) =
    a0 + a2 * INR n * moment 2 + a3 * INR n * moment 3 + a4 * INR n * (moment 4 + 3 * (INR n - 1) * moment 2 ^ 2).
  Proof.
    induction n as [| n IH]; intros a0 a1 a2 a3 a4.
    - rewrite mean_of_sum_0. unfold quartic. simpl. ring.
    - pose (b0 := mean_of_sum p f n (quartic a0 a1 a2 a3 a4)).
      pose (b1 := a1 + 3 * a3 * INR n * moment 2 + 4 * a4 * INR n * moment 3).
      pose (b2 := a2 + 6 * a4 * INR n * moment 2).
      rewrite mean_of_sum_S, (mean_ext p _ (fun y => quartic b0 b1 b2 a3 a4 (f y))).
      + rewrite quartic_of_draw, S_INR. unfold b0, b2. rewrite IH. ring.
      + intros y. set (u := f y).
        pose (shifted := quartic (quartic a0 a1 a2 a3 a4 u) (quartic a1 (2 * a2) (3 * a3) (4 * a4) 0 u)
                           (quartic a2 (3 * a3) (6 * a4) 0 0 u) (a3 + 4 * a4 * u) a4).
        rewrite (mean_of_sum_ext p f n _ shifted) by (intro; unfold shifted, quartic; ring).
        unfold shifted, b0, b1, b2. rewrite !IH. unfold quartic. ring.
  Qed.
End Centred.

(** All four moments of the error of a sample mean, as the mean of one polynomial. *)
Lemma quartic_of_error {W} (P : model W) n z f a1 a2 a3 a4 :
  let centre := mean (P z) f in
  let moment j := mean (P z) (fun y => rpow (f y - centre) j) in
  let error j := mean (sampled P n) (fun sample => rpow (mean (sample z) f - centre) j) in
  integer n /\ 1 <= n ->
  a1 * error 1 + a2 * n * error 2 + a3 * n ^ 2 * error 3 + a4 * n ^ 3 * error 4 =
  a2 * moment 2 + a3 * moment 3 + a4 * (moment 4 + 3 * (n - 1) * moment 2 ^ 2).
Proof.
  intros centre moment error [Whole Positive].
  destruct (natural_INR n) as [count ->]; [split; [assumption | lra] |].
  assert (Centred : mean (P z) (fun y => f y - centre) = 0) by (rewrite mean_sub, mean_const; unfold centre; ring).
  assert (Moment : forall j, mean (P z) (fun y => (f y - centre) ^ j) = moment (IZR (Z.of_nat j))).
  { intros j. apply mean_ext. intros y. symmetry. now apply rpow_nat. }
  apply (Rmult_eq_reg_l (INR count)); [| lra].
  transitivity (mean_of_sum (P z) (fun y => f y - centre) count (quartic 0 a1 a2 a3 a4)).
  - unfold mean_of_sum, error. rewrite <- sampled_row, <- !mean_scale, <- !mean_add, <- mean_scale.
    apply mean_ext. intros sample.
    rewrite mean_sub, mean_const, rpow_1, rpow_2, (rpow_nat _ 3 3), (rpow_nat _ 4 4) by reflexivity.
    unfold quartic. ring.
  - rewrite quartic_of_sum, !Moment by assumption. simpl. ring.
Qed.

Lemma schema_sample_moments {W} (P : model W) n z f :
  let centre := mean (P z) f in
  let error j := mean (sampled P n) (fun sample => rpow (mean (sample z) f - centre) j) in
  integer n /\ 1 <= n -> error 1 = 0 /\ n * error 2 = mean (P z) (fun y => rpow (f y - centre) 2).
Proof.
  intros centre error Count. unfold error, centre. split.
  - pose proof (quartic_of_error P n z f 1 0 0 0 Count) as First. cbv beta in First. lra.
  - pose proof (quartic_of_error P n z f 0 1 0 0 Count) as Second. cbv beta in Second. lra.
Qed.

Lemma schema_higher_sample_moments {W} (P : model W) n z f :
  let centre := mean (P z) f in
  let moment j := mean (P z) (fun y => rpow (f y - centre) j) in
  let error j := mean (sampled P n) (fun sample => rpow (mean (sample z) f - centre) j) in
  integer n /\ 1 <= n ->
  rpow n 2 * error 3 = moment 3 /\ rpow n 3 * error 4 = moment 4 + 3 * (n - 1) * rpow (moment 2) 2.
Proof.
  intros centre moment error Count. rewrite !rpow_2, (rpow_nat n 3 3) by reflexivity.
  unfold error, moment, centre. split.
  - pose proof (quartic_of_error P n z f 0 0 1 0 Count) as Third. cbv beta in Third. lra.
  - pose proof (quartic_of_error P n z f 0 0 0 1 Count) as Fourth. cbv beta in Fourth. lra.
Qed.
