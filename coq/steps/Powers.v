(** Ranges of pi, exp, ln and powers. The Interval library encloses each at a rational number. *)
Require Import QArith Qreals Qround Zpower.
From Interval Require Import Xreal Basic Interval Specific_stdz Specific_ops Float_full.
From QVI Require Import library.Numbers steps.Ranges.

(** Floats over Coq's own integers: those over machine integers would add dozens of axioms. *)
Module F := SpecificFloat StdZRadix2.
Module I := FloatIntervalFull F.

(** * From Interval's balls to ranges *)

Definition as_bound (f : F.type) : bound :=
  match F.toF f with
  | Basic.Fnan => None
  | Basic.Fzero => Some 0%Q
  | Basic.Float negative m e =>
      let n := if negative then Zneg m else Zpos m in
      Some match e with
           | Z0 => inject_Z n
           | Zpos p => inject_Z (Z.shiftl n e)
           | Zneg p => n # Pos.shiftl 1 (Npos p)
           end
  end.

Lemma as_bound_sound f : F.toX f = match as_bound f with Some q => Xreal (Q2R q) | None => Xnan end.
Proof.
  unfold F.toX, as_bound; destruct (F.toF f) as [| |negative m [|p|p]]; cbn [FtoX FtoR];
    rewrite ?Q2R_0, ?Q2R_whole; trivial.
  - now rewrite Z.shiftl_mul_pow2.
  - unfold Q2R; cbn [Qnum Qden Pos.shiftl]; fold (shift_pos p 1).
    now rewrite shift_pos_correct, Z.mul_1_r.
Qed.

Definition as_range (ball : I.type) : range :=
  match ball with
  | Float.Inan => everything
  | Float.Ibnd low high => (as_bound low, option_map Qopp (as_bound high))
  end.

Lemma as_range_sound ball (defined : bool) x :
  contains (I.convert ball) (if defined then Xreal x else Xnan) -> inside (as_range ball) x.
Proof.
  destruct ball as [|low high]; [intro; apply everything_sound|].
  cbn [I.convert as_range]; destruct (_ && _), defined; cbn [contains]; try easy; [|lra].
  change I.F.toX with F.toX; rewrite !as_bound_sound; unfold inside.
  destruct (as_bound low), (as_bound high); compare; lra.
Qed.

Section Precision.
Variable digits : Z.

Let bits := F.PtoP (Z.to_pos (4 * digits)).

Definition ball (q : Q) : I.type := I.div bits (I.fromZ bits (Qnum (Qred q))) (I.fromZ bits (QDen (Qred q))).

Lemma ball_sound q : contains (I.convert (ball q)) (Xreal (Q2R q)).
Proof.
  rewrite <- (Qeq_eqR _ _ (Qred_correct q)); unfold ball; generalize (Qred q); intros [n d].
  pose proof (I.div_correct bits _ _ _ _ (I.fromZ_correct bits n) (I.fromZ_correct bits (Zpos d))) as ratio.
  cbn [Xbind2] in ratio; unfold Xdiv' in ratio.
  now rewrite is_zero_false in ratio by now apply IZR_neq.
Qed.

(** * Pi, exp, ln and the square root *)

Definition pi : range := as_range (I.pi bits).

Lemma pi_sound : inside pi PI.
Proof. apply (as_range_sound _ true), I.pi_correct. Qed.

Definition exp_near (q : Q) : range := as_range (I.exp bits (ball q)).

(** Beyond this, exp has more than [most_places] digits. *)
Definition largest_exponent := 5500%Q.

Definition exp_at (q : Q) : range :=
  if Qle_bool largest_exponent q then (fst (exp_near largest_exponent), None)
  else if Qle_bool q (- largest_exponent) then (None, snd (exp_near (- largest_exponent)))
  else exp_near q.

Definition exponential (i : range) : range := both (at_least 0) (rising exp_at i).

Lemma exponential_sound i x : inside i x -> inside (exponential i) (exp x).
Proof.
  pose proof exp_le as rises.
  assert (near : forall q, inside (exp_near q) (exp (Q2R q))).
  { intro q; apply (as_range_sound _ true), (I.exp_correct _ _ _ (ball_sound q)). }
  intro; apply both_sound; [apply at_least_sound; rewrite Q2R_0; left; apply exp_pos|].
  apply rising_sound; auto; intro q; unfold exp_at.
  destruct (compare_spec largest_exponent q); [|destruct (compare_spec q (- largest_exponent)); trivial];
    split; try exact I; (eapply below_weaken; [apply near | auto using Ropp_le_contravar]).
Qed.

Definition log_of_positive : range -> range := rising (fun q => as_range (I.ln bits (ball q))).

Lemma log_of_positive_sound i x : shows_positive (fst i) = true -> inside i x -> inside (log_of_positive i) (ln x).
Proof.
  intro sign; apply rising_sound.
  - intro q; eapply as_range_sound, (I.ln_correct _ _ _ (ball_sound q)).
  - intros s t known; apply ln_mono, (shows_positive_sound _ _ known sign).
Qed.

Lemma ln_of_nonpositive x : x <= 0 -> ln x = 0.
Proof. intro; unfold ln; destruct Rlt_dec; [exfalso|]; lra. Qed.

Definition logarithm (i : range) : range :=
  if shows_positive (fst i) then log_of_positive i
  else (None, snd (log_of_positive (Some 1%Q, worse (snd i) (Some (-1)%Q)))).

Lemma logarithm_sound i x : inside i x -> inside (logarithm i) (ln x).
Proof.
  intro known; unfold logarithm; destruct (shows_positive (fst i)) eqn:sign; [now apply log_of_positive_sound|].
  split; [exact I|]; apply below_weaken with (- ln (Rmax x 1)).
  - apply log_of_positive_sound; [reflexivity | split].
    + replace 1 with (Q2R 1) by (unfold Q2R; cbn; lra); apply Rmax_r.
    + apply worse_sound, Rmax_case; [left; apply known | right; unfold below, Q2R; cbn; lra].
  - apply Ropp_le_contravar; destruct (Rle_dec x 0).
    + rewrite Rmax_right, ln_1, ln_of_nonpositive; lra.
    + apply ln_mono; [lra | apply Rmax_l].
Qed.

Definition root : range -> range := rising (fun q => as_range (I.sqrt bits (ball q))).

Lemma root_sound i x : inside i x -> inside (root i) (rpow x (1 / 2)).
Proof.
  rewrite rpow_half; apply rising_sound; [|intros; now apply sqrt_le_1_alt].
  intro q; apply (as_range_sound _ true), (I.sqrt_correct _ _ _ (ball_sound q)).
Qed.

(** * Whole powers *)

Fixpoint by_squaring (i : range) (n : positive) : range :=
  match n with
  | xH => i
  | xO m => let half := by_squaring i m in rounded digits (multiply half half)
  | xI m => let half := by_squaring i m in rounded digits (multiply i (multiply half half))
  end.

Lemma by_squaring_sound i x n : inside i x -> inside (by_squaring i n) (x ^ Pos.to_nat n).
Proof.
  intro; induction n; cbn [by_squaring].
  - rewrite Pos2Nat.inj_xI, <- tech_pow_Rmult, Nat.mul_comm, pow_mult, <- Rsqr_pow2.
    unfold Rsqr; auto using rounded_sound, multiply_sound.
  - rewrite Pos2Nat.inj_xO, Nat.mul_comm, pow_mult, <- Rsqr_pow2.
    unfold Rsqr; auto using rounded_sound, multiply_sound.
  - now rewrite Pos2Nat.inj_1, pow_1.
Qed.

(** An odd power is that of the positive part, less that of the negative part. *)
Definition positive_power (i : range) (n : positive) : range :=
  let of_positive_part j := by_squaring (maximum j (exactly 0)) n in
  if Z.even (Zpos n) then by_squaring (magnitude i) n
  else add (of_positive_part i) (opposite (of_positive_part (opposite i))).

Lemma positive_power_sound i x n : inside i x -> inside (positive_power i n) (x ^ Pos.to_nat n).
Proof.
  assert (flip : (- x) ^ Pos.to_nat n = if Z.even (Zpos n) then x ^ Pos.to_nat n else - x ^ Pos.to_nat n).
  { replace (- x) with (-1 * x) by ring; rewrite Rpow_mult_distr.
    destruct n; cbn [Z.even]; rewrite ?Pos2Nat.inj_xI, ?Pos2Nat.inj_xO, ?Pos2Nat.inj_1, ?pow_1_odd, ?pow_1_even; ring. }
  intro; unfold positive_power; destruct Z.even.
  - replace (x ^ _) with (Rabs x ^ Pos.to_nat n) by (unfold Rabs; now destruct Rcase_abs).
    auto using by_squaring_sound, magnitude_sound.
  - replace (x ^ _) with (Rmax x 0 ^ Pos.to_nat n + - Rmax (- x) 0 ^ Pos.to_nat n).
    + auto 6 using add_sound, opposite_sound, by_squaring_sound, maximum_sound, zero_sound.
    + destruct (Rle_dec 0 x); [rewrite Rmax_left, Rmax_right by lra | rewrite Rmax_right, Rmax_left, flip by lra];
        rewrite (pow_i _ (Pos2Nat.is_pos n)); ring.
Qed.

Definition whole_power (i : range) (k : Z) : range :=
  match k with Z0 => exactly 1 | Zpos n => positive_power i n | Zneg n => positive_power (inverse i) n end.

Lemma whole_power_sound i x k : inside i x -> inside (whole_power i k) (rpow x (IZR k)).
Proof.
  intro; rewrite rpow_Z; destruct k; cbn [whole_power powerRZ].
  - rewrite <- (Q2R_whole 1); apply exactly_sound.
  - now apply positive_power_sound.
  - rewrite <- pow_inv; auto using positive_power_sound, inverse_sound.
Qed.

(** * Any power *)

Definition is_exactly (j : range) (q : Q) : bool :=
  let gap := add j (opposite (exactly q)) in shows_nonnegative (fst gap) && shows_nonnegative (snd gap).

Lemma is_exactly_sound j q y : inside j y -> is_exactly j q = true -> y = Q2R q.
Proof.
  intros known [up down]%andb_prop.
  destruct (add_sound _ _ _ _ known (opposite_sound _ _ (exactly_sound q))) as [low high].
  apply (shows_nonnegative_sound _ _ low) in up; apply (shows_nonnegative_sound _ _ high) in down; lra.
Qed.

Lemma power_of_nonnegative x y : 0 <= x -> 0 <= rpow x y <= exp (y * ln x).
Proof.
  intros [| <-]; [rewrite rpow_pos by trivial; pose proof (exp_pos (y * ln x)); lra|].
  rewrite ln_of_nonpositive, Rmult_0_r, exp_0 by lra.
  destruct (classic (integer y)) as [[[|n|n] ->]|]; rewrite ?rpow_Z; cbn [powerRZ];
    rewrite ?(pow_i _ (Pos2Nat.is_pos n)), ?Rinv_0; try lra.
  unfold rpow; rewrite !ite_false by (trivial; lra); lra.
Qed.

Definition power (i j : range) : range :=
  let k := match fst j with Some q => Qfloor q | None => 0%Z end in
  if is_exactly j (inject_Z k) then whole_power i k
  else if negb (shows_nonnegative (fst i)) then everything
  else if is_exactly j (1 # 2) then root i
  else let through_log := exponential (multiply j (logarithm i)) in
       if shows_positive (fst i) then through_log else (Some 0%Q, snd through_log).

Lemma power_sound i j x y : inside i x -> inside j y -> inside (power i j) (rpow x y).
Proof.
  intros base exponent; unfold power; cbv zeta.
  destruct (is_exactly j (inject_Z _)) eqn:whole.
  { rewrite (is_exactly_sound _ _ _ exponent whole), Q2R_whole; now apply whole_power_sound. }
  destruct (shows_nonnegative (fst i)) eqn:sign; cbn [negb]; [|apply everything_sound].
  apply (shows_nonnegative_sound _ _ (proj1 base)) in sign.
  destruct (is_exactly j (1 # 2)) eqn:half.
  { rewrite (is_exactly_sound _ _ _ exponent half); now apply root_sound. }
  pose proof (exponential_sound _ _ (multiply_sound _ _ _ _ exponent (logarithm_sound _ _ base))) as through_log.
  destruct (shows_positive (fst i)) eqn:strict.
  - now rewrite rpow_pos by apply (shows_positive_sound _ _ (proj1 base) strict).
  - pose proof (power_of_nonnegative x y sign); split; cbn [fst snd].
    + compare; lra.
    + eapply below_weaken; [apply through_log | lra].
Qed.

End Precision.
