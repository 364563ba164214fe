(** Algorithms that draw from one loop only. The number of their draws that leave it is binomial. *)
From QVI Require Import schemas.Interaction.
From QVI Require Export refutations.Binomial refutations.Chains.

Lemma transitions_stop {W : world} (h : run W) seed z y : transitions ((seed, None) :: h) z y = transitions h z y.
Proof. unfold transitions. simpl. rewrite indicator_false by easy. ring. Qed.

Section Batches.
  Context {Setting : setting} (C : chains) (z : Pair W) (Loop : loop z).

  Definition leaves (h : run W) : R := transitions h z (onward z).

  (** Draws from z until the rule says stop, or the rounds are used up. *)
  Definition draw_until (stop : run W -> Prop) (budget : nat) : algorithm W :=
    Algorithm budget (fun past => point (O, ite (stop past) None (Some z))).

  Context (stop : run W -> Prop) (budget : nat) (p : R) (Chance : 0 <= p <= 1).
  Let after := continue (draw_until stop budget) (M C (shared p)).

  Lemma stopping later past G : stop past -> mean (after (S later) past) G = G ((O, None) :: past).
  Proof. intros Stops. simpl. now rewrite ite_true. Qed.

  Lemma drawing later past G : ~ stop past ->
    mean (after (S later) past) G =
    p * mean (after later ((O, Some (z, state z)) :: past)) G +
    (1 - p) * mean (after later ((O, Some (z, onward z)) :: past)) G.
  Proof.
    intros Goes. unfold after. cbn [continue draw_until choose bind point mean snd fst].
    rewrite ite_false, row_of_loop by assumption. simpl. now rewrite clamp_id.
  Qed.

  Lemma leaves_draw seed y h : leaves ((seed, Some (z, y)) :: h) = indicator (y = onward z) + leaves h.
  Proof. unfold leaves, transitions. simpl. f_equal. apply indicator_iff. split; congruence. Qed.

  (** Suppose that the rule never stops before t draws, and that the mean of G from then on is F of the number of them
      that left. Then the mean of G is a binomial mean of F. *)
  Lemma batch_law t later G F :
    budget = (t + later)%nat ->
    (forall h, visits h z < INR t -> ~ stop h) ->
    (forall h k, visits h z = INR t -> leaves h = INR k -> mean (after later h) G = F k) ->
    mean (interact (draw_until stop budget) (M C (shared p))) G = mean (successes (1 - p) t) F.
  Proof.
    intros Budget Patient Rest.
    enough (Midway : forall n past k, visits past z + INR n = INR t -> leaves past = INR k ->
                     mean (after (n + later) past) G = mean (successes (1 - p) n) (fun j => F (k + j)%nat)).
    { unfold interact. cbn [rounds draw_until]. rewrite Budget at 2. now apply (Midway t [] O); [apply Rplus_0_l |]. }
    induction n as [| n IH]; intros past k Drawn Left.
    - rewrite successes_0, Nat.add_0_r. apply Rest; [simpl in Drawn; lra | assumption].
    - rewrite S_INR in Drawn. pose proof (pos_INR n). pose proof (leaving_is_seen C z Loop).
      rewrite Nat.add_succ_l, drawing, successes_S by (try apply Patient; lra).
      rewrite (IH _ k), (IH _ (S k)), Rplus_comm.
      2-5: rewrite ?visits_draw, ?leaves_draw, ?S_INR; by_indicators; congruence || lra.
      f_equal; apply f_equal2; try ring; apply mean_ext; intros j; f_equal; lia.
  Qed.
End Batches.
