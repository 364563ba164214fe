(** The binomial law, and its lower tail as a rational number that Coq can compute. *)
Require Import QArith Qreals.
From QVI Require Export library.Sampling.
Open Scope R_scope.

(** The number of successes in n independent trials, each with the chance q. *)
Fixpoint successes (q : R) (n : nat) : law nat :=
  match n with
  | O => point O
  | S earlier => draw latest <- coin q 1%nat 0%nat ;; draw k <- successes q earlier ;; point (latest + k)%nat
  end.

Lemma successes_0 q g : mean (successes q 0) g = g O.
Proof. reflexivity. Qed.

Definition fewer_than (q : R) (n m : nat) : R := mean (successes q n) (fun k => indicator (k < m)%nat).

Lemma at_least q n m : mean (successes q n) (fun k => indicator (m <= k)%nat) = 1 - fewer_than q n m.
Proof.
  unfold fewer_than. rewrite <- (mean_const (successes q n) 1), <- mean_sub.
  apply mean_ext. intros k. by_indicators; lia || lra.
Qed.

Section Masses.
  Context (q : R) (Chance : 0 <= q <= 1).

  Lemma successes_S n g :
    mean (successes q (S n)) g = q * mean (successes q n) (fun k => g (S k)) + (1 - q) * mean (successes q n) g.
  Proof. simpl. now rewrite clamp_id. Qed.

  (** Of n draws from a coin with two different sides, a binomial number show the second. *)
  Lemma count_of_heads {A} (heads tails : A) n : tails <> heads -> forall g,
    mean_of_sum (coin (1 - q) heads tails) (fun y => indicator (y = heads)) n g =
    mean (successes q n) (fun k => g (INR n - INR k)).
  Proof.
    intros Different. induction n as [| n IH]; intros g.
    - rewrite mean_of_sum_0. simpl. f_equal. ring.
    - rewrite mean_of_sum_S, mean_coin, !IH, successes_S, indicator_true, indicator_false, Rplus_comm by (easy || lra).
      f_equal; apply f_equal2; try ring; apply mean_ext; intros k; rewrite !S_INR; f_equal; ring.
  Qed.

  Definition exactly (n k : nat) : R := mean (successes q n) (fun j => indicator (j = k)).

  Lemma exactly_0 n : exactly n 0 = (1 - q) ^ n.
  Proof.
    unfold exactly. induction n as [| n IH]; [now apply indicator_true |].
    rewrite successes_S, IH, (mean_eq _ _ 0) by (intro; now apply indicator_false). simpl. ring.
  Qed.

  Lemma pascal n k : exactly (S n) (S k) = q * exactly n k + (1 - q) * exactly n (S k).
  Proof. unfold exactly. rewrite successes_S. do 2 f_equal. apply mean_ext. intros j. apply indicator_iff. lia. Qed.

  Lemma next_mass n : forall k, (1 - q) * INR (S k) * exactly n (S k) = q * (INR n - INR k) * exactly n k.
  Proof.
    induction n as [| n IH]; intros k.
    - unfold exactly. simpl. by_indicators; subst; easy || (simpl; ring).
    - pose proof (IH k) as Here. destruct k as [| k].
      + rewrite pascal, !exactly_0, (S_INR n) in *. simpl in *. nra.
      + specialize (IH k). rewrite !pascal, !S_INR in *. nra.
  Qed.

  Lemma fewer_than_S n m : fewer_than q n (S m) = fewer_than q n m + exactly n m.
  Proof. unfold fewer_than, exactly. rewrite <- mean_add. apply mean_ext. intros k. by_indicators; lia || lra. Qed.
End Masses.

(** * Computing the tail *)

(** The masses at k, k + 1, ..., each over the first, are summed by Horner's rule. *)
Fixpoint relative_masses (odds : Q) (n k : Z) (count : nat) : Q :=
  match count with
  | O => 0
  | S rest => 1 + odds * inject_Z (n - k) / inject_Z (k + 1) * relative_masses odds n (k + 1) rest
  end.

Definition lower_tail (q : Q) (n m : nat) : Q :=
  (1 - q) ^ Z.of_nat n * relative_masses (Qred (q / (1 - q))) (Z.of_nat n) 0 m.

Lemma Q2R_inject k : Q2R (inject_Z k) = IZR k.
Proof. unfold Q2R. simpl. lra. Qed.

Lemma relative_masses_spec q odds n count : 0 <= q < 1 -> Q2R odds = q / (1 - q) -> forall k,
  fewer_than q n (k + count) =
  fewer_than q n k + exactly q n k * Q2R (relative_masses odds (Z.of_nat n) (Z.of_nat k) count).
Proof.
  intros Chance Odds. induction count as [| rest IH]; intros k; cbn [relative_masses].
  - rewrite Nat.add_0_r, RMicromega.Q2R_0. ring.
  - assert (Positive : 0 < INR (S k)) by (apply lt_0_INR; lia).
    assert (Ratio : exactly q n (S k) = q * (INR n - INR k) * exactly q n k / ((1 - q) * INR (S k))).
    { rewrite <- next_mass by lra. field. lra. }
    rewrite <- Nat.add_succ_comm, IH, fewer_than_S, Ratio, Z.add_1_r, <- Nat2Z.inj_succ.
    rewrite Q2R_plus, Q2R_mult, Q2R_div, Q2R_mult by (unfold Qeq; simpl; lia).
    rewrite !Q2R_inject, minus_IZR, <- !INR_IZR_INZ, RMicromega.Q2R_1, Odds. field. lra.
Qed.

Lemma lower_tail_spec q n m : 0 <= Q2R q < 1 -> fewer_than (Q2R q) n m = Q2R (lower_tail q n m).
Proof.
  intros Chance. assert (Other : Q2R (1 - q) = 1 - Q2R q) by now rewrite Q2R_minus, RMicromega.Q2R_1.
  assert (Nonzero : ~ 1 - q == 0) by (intros Zero%Qeq_eqR; rewrite RMicromega.Q2R_0 in Zero; lra).
  assert (Odds : Q2R (Qred (q / (1 - q))) = Q2R q / (1 - Q2R q)).
  { now rewrite (Qeq_eqR _ _ (Qred_correct _)), Q2R_div, Other. }
  rewrite (relative_masses_spec _ _ n m Chance Odds 0 : fewer_than _ n m = _), exactly_0 by lra.
  unfold lower_tail. rewrite Q2R_mult, RMicromega.Q2RpowerRZ, <- pow_powerRZ, Other by now left.
  unfold fewer_than. rewrite (mean_eq _ _ 0) by (intro; apply indicator_false; lia). apply Rplus_0_l.
Qed.

Lemma tail_between (a c e : Z) (b d f : positive) n m :
  0 <= IZR a / IZR (Zpos b) < 1 ->
  (let tail := lower_tail (a # b) n m in Qle_bool (c # d) tail && Qle_bool tail (e # f))%bool = true ->
  IZR c / IZR (Zpos d) <= fewer_than (IZR a / IZR (Zpos b)) n m <= IZR e / IZR (Zpos f).
Proof.
  intros Chance [Low%Qle_bool_iff%Qle_Rle High%Qle_bool_iff%Qle_Rle]%andb_prop.
  rewrite <- lower_tail_spec in Low, High by exact Chance. now split.
Qed.

(** Proves c/d <= fewer_than (a/b) n m <= e/f, for numerals. *)
Ltac by_summing := apply tail_between; [lra | vm_cast_no_check (eq_refl true)].

(** With n in the hundreds, unfolding the law would never end. *)
Global Opaque successes.
Global Strategy expand [fewer_than].
