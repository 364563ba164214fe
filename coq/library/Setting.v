(** First facts about the notation of Statements.v: probabilities, the norm, β and N.

    Import this file last: any other brings back Coq's own N, the binary numbers. *)
From QVI Require Export library.Laws Statements.

Lemma Pr_mono {A} (l : law A) (event wider : A -> Prop) : (forall x, event x -> wider x) -> Pr l event <= Pr l wider.
Proof. intros Included. apply mean_mono. intros x. apply indicator_mono, Included. Qed.

Lemma mass_nonnegative {A} (l : law A) x : 0 <= mass l x.
Proof. apply mean_ge. intros y. apply indicator_range. Qed.

Lemma Pr_above {A} (l : law A) X b : Pr l (fun x => X x > b) = 1 - Pr l (fun x => X x <= b).
Proof.
  unfold Pr. rewrite <- (mean_const l 1), <- mean_sub. apply mean_ext. intros x. by_indicators; lra.
Qed.

Lemma norm_le {W : world} (f : table W) b : ‖f‖ <= b <-> forall z, Rabs (f z) <= b.
Proof.
  assert (Listed : forall l, fold_right (fun z rest => Rmax (Rabs (f z)) rest) 0 l <= b <->
                             0 <= b /\ forall z, In z l -> Rabs (f z) <= b).
  { induction l as [| u l IH]; simpl; [tauto |]. split.
    - intros Below. pose proof (Rle_trans _ _ _ (Rmax_l _ _) Below).
      pose proof (Rle_trans _ _ _ (Rmax_r _ _) Below) as [Sign Rest]%IH. split; [| intros z [<- | Later]]; auto.
    - intros [Sign All]. apply Rmax_lub; [| apply IH]; auto. }
  unfold norm. rewrite Listed. split.
  - intros [_ All] z. apply All, elements_enumerate, _.
  - intros All. split; [| auto]. exact (Rle_trans _ _ _ (Rabs_pos _) (All (some_pair W))).
Qed.

(** The kernel writes the norm as the value at a largest point. *)
Lemma norm_by_argmax (W : world) : @norm W = fun f => Rabs (f (argmax (some_pair W) (fun z => Rabs (f z)))).
Proof.
  extensionality f. apply Rle_antisym.
  - apply norm_le. intros z. apply (argmax_largest _ (fun z => Rabs (f z))).
  - apply norm_le, Rle_refl.
Qed.

Section Setting.
  Context {S : setting}.

  Lemma horizon_above_one : 1 < β.
  Proof.
    pose proof discount. assert (β * (1 - γ) = 1) by (unfold β; field; lra). nra.
  Qed.

  Lemma some_pairs : 1 <= N.
  Proof.
    rewrite <- (total_single (fun _ => 1) (some_pair W)). apply total_mono. intros z. by_indicators; lra.
  Qed.

  Lemma level_above_half events δ : 2 <= events -> 0 < δ < 1 -> 1 / 2 < ln (events * N / δ).
  Proof.
    intros Events Confidence. pose proof some_pairs. pose proof ln_lt_2.
    enough (ln 2 <= ln (events * N / δ)) by lra. apply ln_mono; [lra |].
    destruct (positive_quotient (events * N) δ) as (q & Hq & Quotient); [nra | lra |].
    replace (events * N / δ) with q by (rewrite Quotient; field; lra). nra.
  Qed.
End Setting.

Lemma whole_as_nat x : integer x -> 0 <= x -> INR (to_nat x) = x.
Proof. intros Whole Sign. destruct (natural_INR x (conj Whole Sign)) as [n ->]. now rewrite to_nat_INR. Qed.
