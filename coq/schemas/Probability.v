(** The schemas on finite sums, means and independent draws, from kernel/axioms/probability.py and interaction.py. *)
From QVI Require Import library.Sampling.

(** * Finite sums *)

Lemma schema_largest {A} `{Finite A} {default : A} (f : A -> R) i : f i <= f (argmax default f).
Proof. apply argmax_largest. Qed.

Lemma schema_summand {A} `{Finite A} (f : A -> R) i : (forall j, 0 <= f j) -> f i <= total f.
Proof.
  intros Signs. rewrite <- (total_single f i). apply total_mono. intros j.
  specialize (Signs j). by_indicators; lra.
Qed.

Lemma schema_cardinality {A} (i : A) : integer (total (fun _ : A => 1)).
Proof. unfold total. rewrite sum_one. apply INR_natural. Qed.

Lemma schema_single_term {A} `{Finite A} (f : A -> R) i : total (fun j => indicator (j = i) * f j) = f i.
Proof. apply total_single. Qed.

Lemma schema_exchange_sums {A B} (f : A -> B -> R) :
  total (fun i => total (fun j => f i j)) = total (fun j => total (fun i => f i j)).
Proof.
  unfold total. induction (elements A) as [| i rest IH]; simpl.
  - now rewrite sum_zero.
  - now rewrite sum_add, IH.
Qed.

Definition toggled {A} (u : A -> Prop) (i : A) : A -> Prop := fun z => (z = i /\ ~ u z) \/ (z <> i /\ u z).

Lemma toggled_twice {A} (u : A -> Prop) i : toggled (toggled u i) i = u.
Proof.
  apply same_subset. intros z. unfold toggled. destruct (classic (z = i)), (classic (u z)); tauto.
Qed.

Lemma schema_toggle_sum {A} `{Finite A} (f : (A -> Prop) -> (A -> Prop) -> R) i :
  total (fun u => f u (toggled u i)) = total (fun u => f (toggled u i) u).
Proof.
  rewrite <- (total_involution (fun u => toggled u i)) by (intro; apply toggled_twice).
  apply total_ext. intros u. now rewrite toggled_twice.
Qed.

(** * Means *)

Lemma schema_indicator (event : Prop) : (event -> indicator event = 1) /\ (~ event -> indicator event = 0).
Proof. auto using indicator_true, indicator_false. Qed.

Lemma schema_mean_monotone {A} (l : law A) f g : (forall y, f y <= g y) -> mean l f <= mean l g.
Proof. apply mean_mono. Qed.

Lemma schema_mean_of_total {A B} (l : law A) (f : A -> B -> R) :
  mean l (fun y => total (fun i => f y i)) = total (fun i => mean l (fun y => f y i)).
Proof. apply mean_total. Qed.

Lemma schema_coin {A} p (a b : A) f : 0 <= p /\ p <= 1 -> mean (coin p a b) f = p * f a + (1 - p) * f b.
Proof. apply mean_coin. Qed.

(** * Independent draws *)

Lemma schema_independent_draws {W} (P : model W) n z f : integer n /\ 1 <= n ->
  mean (sampled P n) (fun sample => exp (n * mean (sample z) f)) = exp (n * ln (mean (P z) (fun y => exp (f y)))).
Proof.
  intros [Whole Positive]. destruct (natural_INR n) as [count ->]; [split; [assumption | lra] |].
  rewrite (sampled_row P count z (fun e => exp (INR count * mean e f))), <- exp_pow, exp_ln by apply mean_exp_pos.
  apply mean_of_sum_exp.
Qed.

Lemma schema_independent_rows {W} (P : model W) n z f g :
  integer n /\ 1 <= n /\
  (forall kept redrawn : model W, (forall z', ~ z' = z -> kept z' = redrawn z') -> g kept (redrawn z) <= f redrawn) ->
  mean (sampled P n) (fun kept => mean (sampled P n) (fun redrawn => g kept (redrawn z))) <= mean (sampled P n) f.
Proof.
  intros (_ & _ & Below). unfold sampled. rewrite (independent_redraw _ _ z f). apply mean_mono. intros kept.
  rewrite (independent_marginal _ _ z (g kept)). apply mean_mono. intros row.
  rewrite <- (update_same kept z row) at 1. apply Below. intros z' Other. now rewrite update_other.
Qed.

(** The empirical law of tosses of a coin is a coin with the same two faces. *)
Lemma empirical_of_coin {A} p (a b : A) n g c : 0 <= p <= 1 ->
  (forall s, 0 <= s <= 1 -> g (coin s a b) = c) -> mean (empirical (coin p a b) n) g = c.
Proof.
  intros Range. revert g. induction n as [| n IH]; intros g OnCoins; [now apply OnCoins |].
  cbn [empirical bind point mean]. pose proof (latest_weight n) as Weight. set (w := / INR (S n)) in *.
  rewrite mean_coin, !IH; [ring | | | assumption]; intros s Share.
  - rewrite <- (OnCoins ((1 - w) * s)) by nra. f_equal. apply law_ext. intros f.
    rewrite mean_mix, !mean_coin by nra. simpl. ring.
  - rewrite <- (OnCoins (w + (1 - w) * s)) by nra. f_equal. apply law_ext. intros f.
    rewrite mean_mix, !mean_coin by nra. simpl. ring.
Qed.

Lemma schema_tosses {W} (P : model W) n z p a b : integer n /\ 1 <= n /\ 0 <= p /\ p <= 1 /\ P z = coin p a b ->
  1 <= mean (sampled P n) (fun sample =>
    indicator (sample z = coin (mean (sample z) (fun y => indicator (y = a))) a b)).
Proof.
  intros (_ & _ & Low & High & Row). right. symmetry. unfold sampled.
  rewrite (independent_marginal _ _ z (fun e => indicator (e = coin (mean e (fun y => indicator (y = a))) a b))), Row.
  apply empirical_of_coin; [lra |]. intros s Share. apply indicator_true, law_ext. intros f.
  rewrite (mean_coin s a b (fun y => indicator (y = a))), (indicator_true (a = a)) by auto.
  destruct (classic (b = a)) as [-> | Different].
  - simpl. ring.
  - rewrite indicator_false, !mean_coin by (assumption || lra). ring.
Qed.
