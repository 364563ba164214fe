(** Lemma 6 is false with the constant 0.439.

    A state is a sign and one of 20 levels, and pays 1 if the sign is plus. The chain climbs the levels at random times,
    and its sign changes ever more seldom. At β = 10^7 the left side of (10) is above 0.4393 β^(3/2) at the first level.

    The values and the left side are given by a recursion down the levels. They solve their equations, whose solutions
    are unique. Interval arithmetic then follows the recursion. *)
Require Import QArith.
From QVI Require Import exported.Claims steps.Ranges steps.Powers meaning.Hypotheses.
From QVI Require Import refutations.Numerics refutations.Worlds.
Open Scope R_scope.

(** * The chain. A level is known by the number of levels above it. *)

(** The chances of climbing and of changing sign, in billionths. The audit's level j has 20 - j levels above it. *)
Definition climbs (above : nat) : Z := let j := (20 - Z.of_nat above)%Z in 5200 * (20 - j) / (3 * j - 1).
Definition flips (above : nat) : Z := let j := (20 - Z.of_nat above)%Z in 520 * (120 - 5 * j) / (j * (3 * j - 1)).
Definition climb (above : nat) : R := IZR (climbs above) / 1000000000.
Definition flip (above : nat) : R := IZR (flips above) / 1000000000.
Definition γ : R := 9999999 / 10000000.

Lemma chances_are_small above : (above <= 19)%nat -> 0 <= climb above <= 1 / 4 /\ 0 <= flip above <= 1 / 4.
Proof.
  intros Level.
  assert (0 <= climbs above <= 100000 /\ 0 <= flips above <= 100000)%Z
    as [[?%IZR_le ?%IZR_le] [?%IZR_le ?%IZR_le]] by (do 20 (destruct above as [| above]; [now vm_compute |]); lia).
  unfold climb, flip. lra.
Qed.

#[local] Instance finite_sign : Finite bool.
Proof. apply (finite_of_cover [true; false]). intros []; simpl; auto. Qed.

Definition first : up_to 19 * bool := (capped 19 19, true).
Definition ladder : world := @one_action_each _ (finite_product _ _) first.
Definition r : table ladder := fun z => if snd z then 1 else 0.
Definition P : model ladder := fun '(level, plus) =>
  let above := number level in
  mix (1 / 2) (coin (2 * climb above) (capped 19 (pred above), plus) (level, plus))
              (coin (2 * flip above) (level, negb plus) (level, plus)).

Lemma mean_of_row level plus f : let above := number level in
  mean (P (level, plus)) f = climb above * f (capped 19 (pred above), plus) + flip above * f (level, negb plus)
                             + (1 - climb above - flip above) * f (level, plus).
Proof.
  destruct (chances_are_small _ (not_above _ level)). unfold P. cbv zeta. rewrite mean_mix, !mean_coin by lra. field.
Qed.

(** * The recursion *)

(** The two values of a level are β/2 + lead and β/2 - lead. Each formula takes the numbers of the next level. *)
Definition next_lead (up across next : R) : R := (1 / 2 + γ * up * next) / (1 - γ * (1 - up - 2 * across)).
Definition variance (up across next lead : R) : R :=
  up * rpow (next - lead) 2 + 4 * across * rpow lead 2 - rpow (up * (next - lead) - 2 * across * lead) 2.
Definition next_sum (up variance next : R) : R :=
  (rpow (rpow γ 2 * variance) (1 / 2) + γ * up * next) / (1 - γ * (1 - up)).

(** Those of the last of so many levels, counted from the top. *)
Fixpoint lead (levels : nat) : R :=
  match levels with O => 0 | S above => next_lead (climb above) (flip above) (lead above) end.
Definition variance_at (above : nat) : R := variance (climb above) (flip above) (lead above) (lead (S above)).
Fixpoint summed (levels : nat) : R :=
  match levels with O => 0 | S above => next_sum (climb above) (variance_at above) (summed above) end.

Lemma lead_S above : lead (S above) = next_lead (climb above) (flip above) (lead above).
Proof. reflexivity. Qed.

Lemma summed_S above : summed (S above) = next_sum (climb above) (variance_at above) (summed above).
Proof. reflexivity. Qed.

Definition value : table ladder := fun '(level, plus) => 5000000 + (if plus then 1 else -1) * lead (S (number level)).

(** The top level has no next one, and never climbs. *)
Lemma after_climbing (level : up_to 19) : let above := number level in
  climb above = 0 \/ S (number (capped 19 (pred above))) = above.
Proof.
  destruct level as [[| above] Bound]; [left; apply Rmult_0_l | right]. cbn [number pred]. rewrite number_capped; lia.
Qed.

Lemma values_solve : discounted P (fun y => y) r γ = value.
Proof.
  extensionality z. symmetry. revert z. apply discounted_unique; [unfold γ; lra |]. intros [level plus].
  unfold backup. rewrite mean_of_row. unfold value, r. cbn [snd].
  destruct (chances_are_small _ (not_above _ level)).
  rewrite (lead_S (number level)).
  destruct (after_climbing level) as [-> | ->], plus; cbn [negb]; unfold next_lead, γ; field; lra.
Qed.

Lemma variance_of_row level plus : let above := number level in
  mean (P (level, plus)) (fun y => rpow (value y - mean (P (level, plus)) (fun y => value y)) 2) = variance_at above.
Proof.
  cbv zeta. rewrite !mean_of_row. unfold variance_at, variance, value. rewrite !rpow_2.
  destruct (after_climbing level) as [-> | ->], plus; cbn [negb]; ring.
Qed.

Definition deviation : table ladder := fun z =>
  rpow (rpow γ 2 * mean (P z) (fun y => rpow (value y - mean (P z) (fun y => value y)) 2)) (1 / 2).

Lemma sums_solve z : summed (S (number (fst z))) = discounted P (fun y => y) deviation γ z.
Proof.
  revert z. apply (discounted_unique P _ _ _ (fun z => summed (S (number (fst z))))); [unfold γ; lra |].
  intros [level plus]. unfold backup, deviation. rewrite variance_of_row, mean_of_row. cbn [fst].
  destruct (chances_are_small _ (not_above _ level)).
  rewrite (summed_S (number level)). unfold next_sum. generalize (rpow (rpow γ 2 * variance_at (number level)) (1 / 2)).
  intros own. destruct (after_climbing level) as [-> | ->]; unfold γ; field; lra.
Qed.

(** * The same recursion on ranges *)

Definition digits : Z := 11.

Declare Scope range_scope.
Delimit Scope range_scope with range.
Local Notation "i + j" := (rounded digits (add i j)) : range_scope.
Local Notation "i - j" := (rounded digits (add i (opposite j))) : range_scope.
Local Notation "i * j" := (rounded digits (multiply i j)) : range_scope.
Local Notation "i / j" := (rounded digits (multiply i (inverse j))) : range_scope.
Local Notation "i ²" := (i * i)%range : range_scope.
Local Notation "# n" := (exactly (inject_Z n)) (at level 0, n at level 0) : range_scope.

Fixpoint ranges (levels : nat) : range * range :=
  match levels with
  | O => (#0, #0)
  | S above =>
      let (next, later) := ranges above in
      let g := #9999999 / #10000000 in
      let up := #(climbs above) / #1000000000 in
      let across := #(flips above) / #1000000000 in
      let lead := (#1 / #2 + g * up * next) / (#1 - g * (#1 - up - #2 * across)) in
      let rise := next - lead in
      let drift := up * rise - #2 * across * lead in
      let variance := up * rise² + #4 * across * lead² - drift² in
      (lead, (root digits (g² * variance) + g * up * later) / (#1 - g * (#1 - up)))
  end%range.

Lemma whole_sound n : inside (#n)%range (IZR n).
Proof. rewrite <- Q2R_whole. apply exactly_sound. Qed.

Ltac follow_the_formula :=
  repeat lazymatch goal with
  | |- inside (rounded _ _) _ => apply rounded_sound
  | |- inside (add _ _) _ => apply add_sound
  | |- inside (opposite _) _ => apply opposite_sound
  | |- inside (multiply _ _) _ => apply multiply_sound
  | |- inside (inverse _) _ => apply inverse_sound
  | |- inside (root _ _) _ => apply root_sound
  | |- inside (exactly _) _ => apply whole_sound
  | |- _ => assumption
  end.

Lemma ranges_sound levels : inside (fst (ranges levels)) (lead levels) /\ inside (snd (ranges levels)) (summed levels).
Proof.
  induction levels as [| above IH]; [split; apply whole_sound |].
  cbn [ranges summed]. destruct (ranges above) as [next later], IH as [Next Later]. cbn [fst snd] in *.
  lazymatch goal with |- inside ?i _ /\ _ => set (own := i) end.
  assert (Lead : inside own (lead (S above))) by (unfold own; cbn [lead]; follow_the_formula).
  split; [assumption |]. clearbody own. unfold next_sum, variance_at, variance. rewrite !rpow_2. follow_the_formula.
Qed.

Lemma sum_at_least n levels : shows_nonnegative (fst (snd (ranges levels) - #n)%range) = true -> IZR n <= summed levels.
Proof.
  intros Sign. apply (shows_nonnegative_sound _ (summed levels - IZR n)) in Sign; [lra |].
  apply rounded_sound, add_sound; [apply ranges_sound | apply opposite_sound, whole_sound].
Qed.

Lemma sum_is_large : 13890000000 <= summed (S (number (fst first))).
Proof. apply sum_at_least. vm_cast_no_check (eq_refl true). Qed.

Theorem refutation_lemma_6_with_0_439 : ~ statement_lemma_6_with_0_439.
Proof.
  intros Claim. specialize (Claim ladder P γ (fun y => y) r). rewrite values_solve in Claim. fold deviation in Claim.
  lapply Claim; clear Claim.
  - apply Rlt_not_le, Rlt_le_trans with 13890000000; [unfold γ; numerically 6%Z |].
    eapply Rle_trans; [| apply (argmax_largest _ (fun z => Rabs (discounted P (fun y => y) deviation γ z)) first)].
    rewrite <- sums_solve. exact (Rle_trans _ _ _ sum_is_large (Rle_abs _)).
  - repeat apply conj; try solve [unfold γ; lra | reflexivity]. intros [level []]; unfold r; simpl; lra.
Qed.
