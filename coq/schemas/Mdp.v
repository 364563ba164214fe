(** The schemas of kernel/axioms/mdp.py: greedy actions, iteration, and the equations of the values. *)
From QVI Require Import library.FixedPoints.

Lemma schema_greedy {W} (Q : table W) x z : state (greedy Q x) = x /\ (state z = x -> Q z <= Q (greedy Q x)).
Proof. split; apply greedy_spec. Qed.

Lemma schema_iterate {W} (start : table W) F k z :
  iterate start F 0 z = start z /\ (integer k /\ 0 <= k -> iterate start F (k + 1) z = F (iterate start F k) z).
Proof.
  unfold iterate. split.
  - now rewrite to_nat_0.
  - intros [n ->]%natural_INR. now rewrite <- S_INR, !to_nat_INR.
Qed.

Lemma schema_bellman {W} (P : model W) r gamma z : 0 <= gamma /\ gamma < 1 ->
  optimal P r gamma z = r z + gamma * mean (P z) (fun y => optimal P r gamma (greedy (optimal P r gamma) y)).
Proof. apply optimal_solves. Qed.

(** These equations define the two moments. meaning/Returns.v derives the same moments from trajectories. *)
Lemma schema_first_step {W} (P : model W) pi f c z :
  let ahead (Q : table W) := mean (P z) (fun y => Q (pi y)) in
  0 <= c /\ c < 1 ->
  discounted P pi f c z = f z + c * ahead (discounted P pi f c) /\
  second_moment P pi f c z =
    rpow (f z) 2 + 2 * c * f z * ahead (discounted P pi f c) + rpow c 2 * ahead (second_moment P pi f c).
Proof.
  intros ahead Discount. rewrite !rpow_2. split.
  - now apply discounted_solves.
  - unfold second_moment. now rewrite discounted_solves by nra.
Qed.
