(** Interval arithmetic over the rationals, for the total functions of Symbols.v.

    Each operation is at least as tight as the kernel's: it rounds to decimals, as the kernel does, but keeps more of
    them. So it also accepts a step that has no room at all, such as 7/10 <= x -> 343/1000 <= x^3. *)
Require Import QArith Qreals Qround.
From QVI Require Import library.Numbers.

(** * Lower bounds. [None] says nothing. *)

Definition bound := option Q.

Definition below (l : bound) (x : R) : Prop := match l with Some q => Q2R q <= x | None => True end.

Lemma Q2R_0 : Q2R 0 = 0.
Proof. unfold Q2R; cbn; lra. Qed.

Lemma Q2R_whole k : Q2R (inject_Z k) = IZR k.
Proof. unfold Q2R; cbn; lra. Qed.

Lemma compare_spec p q : Bool.reflect (Q2R p <= Q2R q) (Qle_bool p q).
Proof. apply Bool.iff_reflect; rewrite Qle_bool_iff; split; [apply Rle_Qle | apply Qle_Rle]. Qed.

(** Splits on each comparison of rationals, and carries the goal over to the reals. *)
Ltac compare :=
  repeat match goal with |- context [Qle_bool ?p ?q] => destruct (compare_spec p q) end;
  cbv [option_map] in *; cbn [below fst snd negb andb orb] in *;
  repeat (rewrite Q2R_plus in * || rewrite Q2R_mult in * || rewrite Q2R_opp in * || rewrite Q2R_0 in *).

Lemma below_weaken l x y : below l x -> x <= y -> below l y.
Proof. destruct l; cbn; lra. Qed.

Definition shows_nonnegative (l : bound) := match l with Some q => Qle_bool 0 q | None => false end.
Definition shows_positive (l : bound) := match l with Some q => negb (Qle_bool q 0) | None => false end.

Lemma shows_nonnegative_sound l x : below l x -> shows_nonnegative l = true -> 0 <= x.
Proof. destruct l; cbn [shows_nonnegative]; compare; easy || lra. Qed.

Lemma shows_positive_sound l x : below l x -> shows_positive l = true -> 0 < x.
Proof. destruct l; cbn [shows_positive]; compare; easy || lra. Qed.

Definition better (l m : bound) : bound :=
  match l, m with Some p, Some q => if Qle_bool p q then m else l | None, _ => m | _, None => l end.

Definition worse (l m : bound) : bound :=
  match l, m with Some p, Some q => if Qle_bool p q then l else m | _, _ => None end.

Lemma better_sound l m x : below l x -> below m x -> below (better l m) x.
Proof. destruct l, m; cbn [better]; compare; trivial. Qed.

Lemma worse_sound l m x : below l x \/ below m x -> below (worse l m) x.
Proof. destruct l, m; cbn [worse]; compare; trivial; lra. Qed.

Definition plus (l m : bound) : bound := match l, m with Some p, Some q => Some (p + q)%Q | _, _ => None end.

Lemma plus_sound l m x y : below l x -> below m y -> below (plus l m) (x + y).
Proof. destruct l, m; cbn [plus]; compare; trivial; lra. Qed.

(** * Ranges: a lower bound on x, and one on - x *)

Definition range := (bound * bound)%type.

Definition inside (i : range) (x : R) : Prop := below (fst i) x /\ below (snd i) (- x).

Definition everything : range := (None, None).
Definition exactly (q : Q) : range := (Some q, Some (- q)%Q).
Definition at_least (q : Q) : range := (Some q, None).
Definition opposite (i : range) : range := (snd i, fst i).
Definition both (i j : range) : range := (better (fst i) (fst j), better (snd i) (snd j)).
Definition add (i j : range) : range := (plus (fst i) (fst j), plus (snd i) (snd j)).
Definition maximum (i j : range) : range := (better (fst i) (fst j), worse (snd i) (snd j)).
Definition magnitude (i : range) : range := both (at_least 0) (maximum i (opposite i)).

Lemma everything_sound x : inside everything x.
Proof. now split. Qed.

Lemma exactly_sound q : inside (exactly q) (Q2R q).
Proof. split; unfold exactly; compare; lra. Qed.

Lemma zero_sound : inside (exactly 0) 0.
Proof. rewrite <- Q2R_0; apply exactly_sound. Qed.

Lemma at_least_sound q x : Q2R q <= x -> inside (at_least q) x.
Proof. now split. Qed.

Lemma opposite_sound i x : inside i x -> inside (opposite i) (- x).
Proof. intros [low high]; split; cbn; now rewrite ?Ropp_involutive. Qed.

Lemma both_sound i j x : inside i x -> inside j x -> inside (both i j) x.
Proof. intros [] []; split; now apply better_sound. Qed.

Lemma add_sound i j x y : inside i x -> inside j y -> inside (add i j) (x + y).
Proof. intros [] []; split; rewrite ?Ropp_plus_distr; now apply plus_sound. Qed.

Lemma maximum_sound i j x y : inside i x -> inside j y -> inside (maximum i j) (Rmax x y).
Proof.
  intros [] []; split.
  - apply better_sound; eauto using below_weaken, Rmax_l, Rmax_r.
  - apply worse_sound, Rmax_case; auto.
Qed.

Lemma magnitude_sound i x : inside i x -> inside (magnitude i) (Rabs x).
Proof.
  intro; apply both_sound.
  - apply at_least_sound; rewrite Q2R_0; apply Rabs_pos.
  - replace (Rabs x) with (Rmax x (- x)) by (unfold Rabs, Rmax; destruct Rcase_abs, Rle_dec; lra).
    auto using maximum_sound, opposite_sound.
Qed.

(** * Rounding *)

(** Bounds beyond 10^2400 are weakened to that, and those nearer to 0 than its inverse lose their digits. *)
Definition most_places := 2400%Z.

(** Some decimal near q. Nothing is proved of it: [round] checks that it is below q. *)
Definition decimal (digits : Z) (q : Q) : Q :=
  let size := ((Z.log2 (Z.abs (Qnum q)) - Z.log2 (QDen q)) * 30103 / 100000)%Z in
  if (most_places <? size)%Z then inject_Z (10 ^ most_places) else
  let scale := Qpower 10 (Z.min (digits - size) most_places) in
  inject_Z (Qfloor (q * scale)) / scale.

Definition round (digits : Z) (l : bound) : bound :=
  match l with
  | Some q =>
      if (Z.log2 (Z.abs (Qnum q)) + Z.log2 (QDen q) <? 8 * digits)%Z then l else
      let shorter := decimal digits q in if Qle_bool shorter q then Some shorter else None
  | None => None
  end.

Definition rounded (digits : Z) (i : range) : range := (round digits (fst i), round digits (snd i)).

Lemma rounded_sound digits i x : inside i x -> inside (rounded digits i) x.
Proof.
  assert (forall l y, below l y -> below (round digits l) y) as round_sound.
  { intros [q|] y; cbn [round]; [destruct Z.ltb|]; compare; trivial; lra. }
  intros []; split; now apply round_sound.
Qed.

(** * Products *)

Definition least_multiple (q : Q) (j : range) : bound :=
  if Qle_bool 0 q then (if Qle_bool q 0 then Some 0%Q else option_map (Qmult q) (fst j))
  else option_map (Qmult (- q)) (snd j).

Lemma least_multiple_sound q j y : inside j y -> below (least_multiple q j) (Q2R q * y).
Proof.
  destruct j as [[c|] [d|]]; intros []; unfold least_multiple; compare; trivial;
    solve [replace (Q2R q) with 0 by lra; lra | nra].
Qed.

Definition least_product (i j : range) : bound :=
  let flipped := opposite j in
  match i with
  | (Some a, Some b) => worse (least_multiple a j) (least_multiple b flipped)
  | (Some a, None) => if shows_nonnegative (fst j) then least_multiple a j else None
  | (None, Some b) => if shows_nonnegative (snd j) then least_multiple b flipped else None
  | (None, None) => if shows_nonnegative (fst j) && shows_nonnegative (snd j) then Some 0%Q else None
  end.

Lemma least_product_sound i j x y : inside i x -> inside j y -> below (least_product i j) (x * y).
Proof.
  intros [low high] known.
  assert (from_low : forall a, Q2R a <= x -> 0 <= y -> below (least_multiple a j) (x * y)).
  { intros; eapply below_weaken; [apply least_multiple_sound, known | nra]. }
  assert (from_high : forall b, Q2R b <= - x -> 0 <= - y -> below (least_multiple b (opposite j)) (x * y)).
  { intros; eapply below_weaken; [apply least_multiple_sound, opposite_sound, known | nra]. }
  pose proof (shows_nonnegative_sound _ _ (proj1 known)) as up.
  pose proof (shows_nonnegative_sound _ _ (proj2 known)) as down.
  destruct i as [[a|] [b|]]; cbn [least_product].
  - apply worse_sound; destruct (Rle_dec 0 y); [left; now apply from_low | right; apply from_high; trivial; lra].
  - destruct (shows_nonnegative (fst j)); [auto | exact I].
  - destruct (shows_nonnegative (snd j)); [auto | exact I].
  - destruct (shows_nonnegative (fst j)), (shows_nonnegative (snd j)); compare; trivial.
    replace y with 0 by (specialize (up eq_refl); specialize (down eq_refl); lra); lra.
Qed.

Definition multiply (i j : range) : range := (least_product i j, least_product i (opposite j)).

Lemma multiply_sound i j x y : inside i x -> inside j y -> inside (multiply i j) (x * y).
Proof. split; rewrite ?Ropp_mult_distr_r; apply least_product_sound; auto using opposite_sound. Qed.

(** * Inverses *)

Definition least_inverse (i : range) : bound :=
  match snd i with
  | Some b => if (shows_positive (fst i) || shows_positive (snd i)) && negb (Qeq_bool b 0) then Some (/ - b)%Q
              else if shows_nonnegative (fst i) then Some 0%Q else None
  | None => if shows_nonnegative (fst i) then Some 0%Q else None
  end.

Lemma least_inverse_sound i x : inside i x -> below (least_inverse i) (/ x).
Proof.
  intros [low high].
  assert (sign_alone : below (if shows_nonnegative (fst i) then Some 0%Q else None) (/ x)).
  { destruct (shows_nonnegative (fst i)) eqn:sign; compare; trivial.
    destruct (shows_nonnegative_sound _ _ low sign) as [| <-];
      [left; now apply Rinv_0_lt_compat | rewrite Rinv_0; lra]. }
  pose proof (shows_positive_sound _ _ low) as up.
  unfold least_inverse; destruct (snd i) as [b|]; trivial.
  destruct (_ && _) eqn:away; trivial; apply andb_prop in away as [away nonzero].
  apply Bool.negb_true_iff, Qeq_bool_neq in nonzero.
  cbn [below] in *; rewrite Q2R_inv, Q2R_opp by (contradict nonzero; now rewrite <- (Qopp_involutive b), nonzero).
  apply Bool.orb_prop in away as [away|away].
  - apply Rinv_le_contravar; [auto | lra].
  - apply (shows_positive_sound (Some b) (Q2R b) (Rle_refl _)) in away.
    apply Ropp_le_cancel; rewrite <- !Rinv_opp; apply Rinv_le_contravar; lra.
Qed.

Definition inverse (i : range) : range := (least_inverse i, least_inverse (opposite i)).

Lemma inverse_sound i x : inside i x -> inside (inverse i) (/ x).
Proof. split; rewrite <- ?Rinv_opp; apply least_inverse_sound; auto using opposite_sound. Qed.

(** * Functions that do not decrease *)

(** [at_point] encloses f at a rational number. *)
Definition rising (at_point : Q -> range) (i : range) : range :=
  (match fst i with Some a => fst (at_point a) | None => None end,
   match snd i with Some b => snd (at_point (- b)%Q) | None => None end).

Lemma rising_sound (f : R -> R) at_point i x :
  (forall q, inside (at_point q) (f (Q2R q))) -> (forall s t, below (fst i) s -> s <= t -> f s <= f t) ->
  inside i x -> inside (rising at_point i) (f x).
Proof.
  intros encloses rises [low high]; split; cbn.
  - destruct (fst i) as [a|]; [|exact I]. eapply below_weaken; [apply encloses | apply rises; cbn; lra || easy].
  - destruct (snd i) as [b|]; [|exact I]. eapply below_weaken; [apply encloses |].
    apply Ropp_le_contravar, rises; trivial; compare; lra.
Qed.

Definition round_down (i : range) : range := rising (fun q => exactly (inject_Z (Qfloor q))) i.

Lemma floor_between k x : IZR k <= x < IZR k + 1 -> floor x = IZR k.
Proof.
  intro; unfold floor, Int_part; rewrite <- (tech_up x (k + 1)); rewrite ?plus_IZR; try lra.
  f_equal; lia.
Qed.

Lemma round_down_sound i x : inside i x -> inside (round_down i) (floor x).
Proof.
  apply rising_sound.
  - intro q; rewrite (floor_between (Qfloor q)), <- Q2R_whole; [apply exactly_sound|].
    rewrite <- plus_IZR, <- !Q2R_whole; split; [apply Qle_Rle, Qfloor_le | apply Qlt_Rlt, Qlt_floor].
  - intros s t _ order; apply IZR_le, Z.lt_succ_r, lt_IZR; rewrite succ_IZR.
    pose proof (base_Int_part s); pose proof (base_Int_part t); lra.
Qed.
