(** The schemas of kernel/axioms/expansions.py: Wallis's product and the binomial series. *)
From Coquelicot Require Import Hierarchy Continuity Derive RInt RInt_analysis AutoDerive.
From QVI Require Import library.Sums library.Calculus.

(** * Wallis's product, from the integrals of sin^n over [0, pi] *)

Definition sine_integral (n : nat) : R := RInt (fun x => sin x ^ n) 0 PI.

Lemma sine_integrable n : ex_RInt (fun x => sin x ^ n) 0 PI.
Proof.
  apply (@ex_RInt_continuous R_CompleteNormedModule). intros x _.
  apply (@ex_derive_continuous R_AbsRing R_NormedModule). now auto_derive.
Qed.

Lemma by_primitive (F f : R -> R) :
  (forall x, is_derive F x (f x)) -> (forall x, ex_derive f x) -> RInt f 0 PI = F PI - F 0 :> R.
Proof.
  intros Primitive Smooth. apply is_RInt_unique, (is_RInt_derive F f); intros x _.
  - apply Primitive.
  - apply (@ex_derive_continuous R_AbsRing R_NormedModule), Smooth.
Qed.

Lemma sine_integral_0 : sine_integral 0 = PI.
Proof. unfold sine_integral. rewrite (by_primitive (fun x => x)); [ring | |]; intro; now auto_derive. Qed.

Lemma sine_integral_1 : sine_integral 1 = 2.
Proof.
  unfold sine_integral. rewrite (by_primitive (fun x => - cos x)), cos_PI, cos_0.
  - ring.
  - intros x. auto_derive; [trivial | ring].
  - intros x. now auto_derive.
Qed.

(** Integration by parts. *)
Lemma sine_integral_step n : sine_integral (S (S n)) = (INR n + 1) / (INR n + 2) * sine_integral n.
Proof.
  pose proof (pos_INR n).
  enough ((INR n + 1) * sine_integral n - (INR n + 2) * sine_integral (S (S n)) = 0) by (field_simplify_eq; lra).
  transitivity (RInt (fun x => (INR n + 1) * sin x ^ n - (INR n + 2) * sin x ^ S (S n)) 0 PI).
  - symmetry. apply is_RInt_unique.
    apply (is_RInt_minus (fun x => (INR n + 1) * sin x ^ n) (fun x => (INR n + 2) * sin x ^ S (S n)));
      apply (is_RInt_scal (fun x => sin x ^ _)), (RInt_correct (fun x => sin x ^ _)), sine_integrable.
  - rewrite (by_primitive (fun x => cos x * sin x ^ S n)).
    + rewrite sin_PI, sin_0. simpl. ring.
    + intros x. auto_derive; [trivial |].
      change (match n with O => 1 | S _ => INR n + 1 end) with (INR (S n)). rewrite S_INR.
      pose proof (cos2 x) as Pythagoras. unfold Rsqr in Pythagoras. simpl. ring [Pythagoras].
    + intros x. now auto_derive.
Qed.

Lemma sine_integral_decreases n : sine_integral (S n) <= sine_integral n.
Proof.
  pose proof PI_RGT_0. apply RInt_le; try apply sine_integrable; [lra |]. intros x Inside.
  pose proof (SIN_bound x). assert (0 <= sin x ^ n) by (apply pow_le, sin_ge_0; lra). simpl. nra.
Qed.

Definition wallis_product (k : R) : R :=
  exp (series (fun j => ln (rpow (2 * j + 2) 2 / ((2 * j + 1) * (2 * j + 3)))) k).

Lemma wallis_ratio n : 0 < sine_integral (2 * n) /\
  sine_integral (S (2 * n)) = 2 / PI * wallis_product (INR n) * sine_integral (2 * n).
Proof.
  pose proof PI_RGT_0. unfold wallis_product. induction n as [| n [Positive Ratio]].
  - simpl. rewrite series_0, exp_0, sine_integral_0, sine_integral_1. split; [| field]; lra.
  - replace (2 * S n)%nat with (S (S (2 * n))) by lia. pose proof (pos_INR n).
    rewrite !sine_integral_step, Ratio, series_S, exp_plus, S_INR, mult_INR, rpow_2. change (INR 2) with 2. split.
    + apply Rmult_lt_0_compat; [apply Rdiv_lt_0_compat |]; lra.
    + rewrite exp_ln by (apply Rdiv_lt_0_compat; nra). field. lra.
Qed.

Lemma schema_wallis k : integer k /\ 0 <= k -> wallis_product k <= PI / 2.
Proof.
  intros [n ->]%natural_INR. pose proof PI_RGT_0. destruct (wallis_ratio n) as [Positive Ratio].
  pose proof (sine_integral_decreases (2 * n)) as Smaller. rewrite Ratio in Smaller.
  assert (2 / PI * wallis_product (INR n) <= 1) by nra.
  replace (wallis_product (INR n)) with (PI / 2 * (2 / PI * wallis_product (INR n))) by (field; lra). nra.
Qed.

(** * The binomial series: (1 - x)^a times a partial sum starts at 1 or below, and decreases *)

Section Binomial.
  Variable a : R.
  Hypothesis Positive : 0 < a.

  Definition coefficient (j : R) : R := exp (series (fun i => ln ((a + i) / (i + 1))) j).
  Let partial n x := sum_over (seq 0 n) (fun j => coefficient (INR j) * x ^ j).
  Let damping x := exp (a * ln (1 - x)).

  Lemma coefficient_S j : coefficient (INR (S j)) = coefficient (INR j) * ((a + INR j) / (INR j + 1)).
  Proof.
    unfold coefficient. pose proof (pos_INR j). now rewrite series_S, exp_plus, exp_ln by (apply Rdiv_lt_0_compat; lra).
  Qed.

  Lemma partial_S n x : partial (S n) x = partial n x + coefficient (INR n) * x ^ n.
  Proof. unfold partial. rewrite seq_S, sum_app. simpl. ring. Qed.

  Lemma partial_at_zero n : partial n 0 <= 1.
  Proof.
    induction n as [| [| n] IH]; rewrite ?partial_S in *.
    - unfold partial. simpl. lra.
    - unfold partial, coefficient. simpl. rewrite series_0, exp_0. lra.
    - simpl pow at 2. lra.
  Qed.

  (** All terms of the derivative but the last cancel. *)
  Lemma damped_derivative n x : x < 1 ->
    is_derive (fun x => - (damping x * partial n x)) x
      (damping x / (1 - x) * (INR n * coefficient (INR n) * x ^ pred n)).
  Proof.
    intros Below. induction n as [| n IH].
    - unfold partial, damping. simpl. auto_derive; [lra | ring].
    - pose (earlier x := - (damping x * partial n x)). rewrite coefficient_S.
      change (is_derive earlier x (damping x / (1 - x) * (INR n * coefficient (INR n) * x ^ pred n))) in IH.
      set (c := coefficient (INR n)) in *. apply (is_derive_ext (fun x => earlier x - damping x * c * x ^ n)).
      { intros t. unfold earlier, c. rewrite partial_S. simpl. ring. }
      clearbody earlier c. unfold damping in *. rewrite S_INR. auto_derive.
      + repeat split; [eexists; apply IH | lra].
      + rewrite (is_derive_unique _ _ _ IH : Derive (fun x => earlier x) x = _). pose proof (pos_INR n). unfold Rminus.
        destruct n; [simpl | cbn [pred pow]]; field; lra.
  Qed.

  Lemma damped_partial n x : 0 < x < 1 -> damping x * partial n x <= 1.
  Proof.
    intros Range. pose proof (partial_at_zero n).
    assert (Start : damping 0 = 1) by (unfold damping; now rewrite Rminus_0_r, ln_1, Rmult_0_r, exp_0).
    enough (- (damping 0 * partial n 0) <= - (damping x * partial n x)) by nra.
    eapply (rises (fun x => - (damping x * partial n x))); [lra | intros; apply damped_derivative; lra |].
    intros t Inside. cbv beta. apply Rmult_le_pos.
    - apply Rlt_le, Rdiv_lt_0_compat; [apply exp_pos | lra].
    - repeat apply Rmult_le_pos; [apply pos_INR | apply Rlt_le, exp_pos | apply pow_le; lra].
  Qed.
End Binomial.

Lemma schema_binomial_series a x k : 0 < a /\ 0 < x /\ x < 1 /\ (integer k /\ 0 <= k) ->
  series (fun j => coefficient a j * rpow x j) k <= rpow (1 / (1 - x)) a.
Proof.
  intros (Positive & Low & High & [n ->]%natural_INR). unfold series.
  rewrite to_nat_INR, (sum_ext _ _ (fun j => coefficient a (INR j) * x ^ j)) by (intro; now rewrite rpow_INR).
  unfold Rdiv. rewrite Rmult_1_l, rpow_pos, ln_Rinv by (try apply Rinv_0_lt_compat; lra).
  apply (Rmult_le_reg_l (exp (a * ln (1 - x)))); [apply exp_pos |].
  rewrite <- exp_plus, <- Rmult_plus_distr_l, Rplus_opp_r, Rmult_0_r, exp_0. now apply damped_partial.
Qed.
