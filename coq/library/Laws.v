(** Means under a law with finite support. *)
From QVI Require Export library.Sums.

(** Induction on the way that a law is mixed from points. *)
Lemma law_induction {A} (C : law A -> Prop) :
  (forall x, C (point x)) ->
  (forall p l m mixed, 0 <= p <= 1 -> (forall f, mean mixed f = p * mean l f + (1 - p) * mean m f) ->
     C l -> C m -> C mixed) ->
  forall l, C l.
Proof.
  intros OnPoints OnMixtures [E Mixture].
  enough (Any : forall proof : mixture E, C (Law proof)) by apply Any.
  induction Mixture as [x | p E F Range HE IHE HF IHF]; intros proof.
  - rewrite (proof_irrelevance _ proof (Point x)). apply OnPoints.
  - now apply (OnMixtures p (Law HE) (Law HF)).
Qed.

(** For a goal about several means under the law l: proves it for points, and from two laws for their mixture. *)
Ltac by_mixture l :=
  let Mixed := fresh "Mixed" in
  induction l as [? | ? ? ? ? ? Mixed] using law_induction; [simpl | rewrite !Mixed].

Section Means.
  Context {A : Type}.
  Implicit Types (l m : law A) (f g : A -> R).

  Lemma law_ext l m : (forall f, mean l f = mean m f) -> l = m.
  Proof.
    destruct l as [E HE], m as [F HF]. simpl. intros Same%functional_extensionality.
    subst. f_equal. apply proof_irrelevance.
  Qed.

  Lemma mean_ext l f g : (forall x, f x = g x) -> mean l f = mean l g.
  Proof. intros Same. f_equal. now apply functional_extensionality. Qed.

  Lemma mean_const l c : mean l (fun _ => c) = c.
  Proof. by_mixture l; nra. Qed.

  Lemma mean_add l f g : mean l (fun x => f x + g x) = mean l f + mean l g.
  Proof. by_mixture l; nra. Qed.

  Lemma mean_scale l c f : mean l (fun x => c * f x) = c * mean l f.
  Proof. by_mixture l; [| rewrite IHl1, IHl2]; ring. Qed.

  Lemma mean_sub l f g : mean l (fun x => f x - g x) = mean l f - mean l g.
  Proof. by_mixture l; nra. Qed.

  Lemma mean_affine l a b f : mean l (fun x => a * f x + b) = a * mean l f + b.
  Proof. now rewrite mean_add, mean_scale, mean_const. Qed.

  Lemma mean_mono l f g : (forall x, f x <= g x) -> mean l f <= mean l g.
  Proof. intros Below. by_mixture l; [apply Below | nra]. Qed.

  Lemma mean_le l f c : (forall x, f x <= c) -> mean l f <= c.
  Proof. intros Below. rewrite <- (mean_const l c). now apply mean_mono. Qed.

  Lemma mean_ge l f c : (forall x, c <= f x) -> c <= mean l f.
  Proof. intros Above. rewrite <- (mean_const l c). now apply mean_mono. Qed.

  Lemma mean_eq l f c : (forall x, f x = c) -> mean l f = c.
  Proof. intros Same. rewrite <- (mean_const l c). now apply mean_ext. Qed.

  (** A bound need hold only on an event of probability 1. *)
  Lemma mean_le_surely l (event : A -> Prop) f c :
    mean l (fun x => indicator (event x)) = 1 -> (forall x, event x -> f x <= c) -> mean l f <= c.
  Proof.
    intros Sure Below. enough (exists K, mean l f <= c + K * (1 - mean l (fun x => indicator (event x)))) as [K Bound].
    { rewrite Sure in Bound. lra. }
    clear Sure. induction l as [x | p l m mixed Range Mixed [K IH] [K' IH']] using law_induction.
    - exists (f x - c). simpl. specialize (Below x). by_indicators; intuition lra.
    - exists (Rmax K K'). rewrite !Mixed. pose proof (Rmax_l K K'). pose proof (Rmax_r K K').
      assert (Chance : forall m, mean m (fun x => indicator (event x)) <= 1).
      { intros any. apply mean_le. intros x. apply indicator_range. }
      assert (mean l f <= c + Rmax K K' * (1 - mean l (fun x => indicator (event x)))) by (specialize (Chance l); nra).
      assert (mean m f <= c + Rmax K K' * (1 - mean m (fun x => indicator (event x)))) by (specialize (Chance m); nra).
      nra.
  Qed.

  Lemma mean_ext_surely l (event : A -> Prop) f g :
    mean l (fun x => indicator (event x)) = 1 -> (forall x, event x -> f x = g x) -> mean l f = mean l g.
  Proof.
    intros Sure Same.
    assert (mean l (fun x => f x - g x) <= 0) by (apply (mean_le_surely l event); [| intros x ->%Same]; lra).
    assert (mean l (fun x => g x - f x) <= 0) by (apply (mean_le_surely l event); [| intros x ->%Same]; lra).
    rewrite mean_sub in *. lra.
  Qed.

  Lemma mean_exp_pos l f : 0 < mean l (fun x => exp (f x)).
  Proof. by_mixture l; [apply exp_pos | nra]. Qed.

  Lemma mean_mix p l m f : 0 <= p <= 1 -> mean (mix p l m) f = p * mean l f + (1 - p) * mean m f.
  Proof. intros Range. simpl. now rewrite clamp_id. Qed.

  Lemma mean_coin p a b f : 0 <= p <= 1 -> mean (coin p a b) f = p * f a + (1 - p) * f b.
  Proof. apply mean_mix. Qed.

  Lemma mean_total {B} l (f : A -> B -> R) : mean l (fun x => total (f x)) = total (fun i => mean l (fun x => f x i)).
  Proof.
    unfold total. induction (elements B) as [| i rest IH]; simpl.
    - apply mean_const.
    - now rewrite mean_add, IH.
  Qed.

  (** On a finite type, a mean is the usual weighted sum. *)
  Lemma mean_by_mass `{Finite A} l f : mean l f = total (fun x => f x * mean l (fun y => indicator (y = x))).
  Proof.
    rewrite (mean_ext l f (fun y => total (fun x => indicator (x = y) * f x))) by (intro; now rewrite total_single).
    rewrite mean_total. apply total_ext. intros x.
    rewrite <- mean_scale. apply mean_ext. intros y.
    rewrite (indicator_iff (x = y) (y = x)) by (split; auto). ring.
  Qed.

  Lemma jensen_exp l f : mean l f <= ln (mean l (fun y => exp (f y))).
  Proof.
    set (centre := mean l f). rewrite <- (ln_exp centre). apply ln_mono; [apply exp_pos |].
    apply Rle_trans with (mean l (fun y => exp centre * f y + exp centre * (1 - centre))).
    - rewrite mean_affine. fold centre. lra.
    - apply mean_mono. intros y. pose proof (exp_above_tangent centre (f y)). lra.
  Qed.

  (** Non-negative weights give a new law, whose density is proportional to them. *)
  Lemma reweight l w : (forall y, 0 <= w y) -> exists q, forall g, mean l (fun y => w y * g y) = mean l w * mean q g.
  Proof.
    intros Weights. induction l as [x | p l m mixed Range Mixed [l' Hl] [m' Hm]] using law_induction.
    - now exists (point x).
    - pose proof (mean_ge l w 0 Weights). pose proof (mean_ge m w 0 Weights).
      destruct (fraction_of (p * mean l w) (mean mixed w)) as [s [Share Part]]; [rewrite Mixed; nra |].
      exists (mix s l' m'). intros g. rewrite mean_mix, Mixed, Hl, Hm, <- !Rmult_assoc by assumption.
      replace ((1 - p) * mean m w) with (mean mixed w - p * mean l w) by (rewrite Mixed; ring).
      rewrite Part. ring.
  Qed.
End Means.

(** Fubini's theorem. *)
Lemma mean_swap {A B} (l : law A) (m : law B) f :
  mean l (fun x => mean m (fun y => f x y)) = mean m (fun y => mean l (fun x => f x y)).
Proof.
  induction l as [x | p l l' mixed _ Mixed IH IH'] using law_induction; [reflexivity |].
  rewrite Mixed, IH, IH', <- !mean_scale, <- mean_add. apply mean_ext. intros y. now rewrite Mixed.
Qed.
