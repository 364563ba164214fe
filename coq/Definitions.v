(** The objects of the paper. With Statements.v, this is all that a reader must trust.

    Coq's functions are total: x / 0, the log of x <= 0 and the root of x < 0 are 0. [epsilon _ C] is an object that
    satisfies C if there is one. The files of meaning/ prove that each such object exists and is what its name says. *)
Require Export Reals Lra Lia List ClassicalEpsilon.
Export ListNotations.
Open Scope R_scope.

(** * Numbers and finite sums *)

Definition ite {A} (C : Prop) (a b : A) : A := if excluded_middle_informative C then a else b.
Definition indicator (C : Prop) : R := ite C 1 0.
Definition floor (x : R) : R := IZR (Int_part x).
Definition ceiling (x : R) : R := - floor (- x).
Definition to_nat (x : R) : nat := Z.to_nat (Int_part x).

Definition enumerates {A} (l : list A) : Prop := NoDup l /\ forall x, In x l.
Class Finite (A : Type) : Prop := finite : exists l : list A, enumerates l.
Definition elements (A : Type) : list A := epsilon (inhabits []) enumerates.
Definition sum_over {A} (l : list A) (f : A -> R) : R := fold_right (fun x rest => f x + rest) 0 l.
Definition total {A} (f : A -> R) : R := sum_over (elements A) f.

(** * Probability laws with finite support: a law is its expectation, a finite mixture of evaluations *)

Inductive mixture {A} : ((A -> R) -> R) -> Prop :=
  | Point x : mixture (fun f => f x)
  | Mix p E F : 0 <= p <= 1 -> mixture E -> mixture F -> mixture (fun f => p * E f + (1 - p) * F f).
Record law (A : Type) := Law { mean : (A -> R) -> R; is_mixture : mixture mean }.
Arguments Law {A mean}. Arguments mean {A}. Arguments is_mixture {A}.

Definition clamp (p : R) : R := Rmax 0 (Rmin p 1).
Lemma clamp_range p : 0 <= clamp p <= 1.
Proof. unfold clamp, Rmax, Rmin; repeat destruct Rle_dec; lra. Qed.
Lemma bind_mixture {A B} (l : law A) (next : A -> law B) : mixture (fun f => mean l (fun x => mean (next x) f)).
Proof. destruct l as [E H]; simpl; induction H; [apply (next x) | now apply Mix]. Qed.

Definition point {A} (x : A) : law A := Law (Point x).
Definition mix {A} p (l m : law A) : law A := Law (Mix _ _ _ (clamp_range p) (is_mixture l) (is_mixture m)).
Definition coin {A} p (a b : A) : law A := mix p (point a) (point b). (* a with probability p, else b *)
Definition bind {A B} (l : law A) (next : A -> law B) : law B := Law (bind_mixture l next).
Notation "'draw' x <- l ;; rest" := (bind l (fun x => rest)) (at level 200, x name, right associativity).

(** The empirical law of n >= 1 independent draws from p: the latest has weight 1/n. *)
Fixpoint empirical {A} (p : law A) (n : nat) : law (law A) :=
  match n with
  | O => point p
  | S earlier => draw y <- p ;; draw e <- empirical p earlier ;; point (mix (/ INR n) (point y) e)
  end.

(** One independent draw from each law of a family. Every coordinate of [start] is overwritten. *)
Definition update {I B} (f : I -> B) (i : I) (b : B) : I -> B := fun j => ite (j = i) b (f j).
Definition independent {I B} (laws : I -> law B) (start : I -> B) : law (I -> B) :=
  fold_right (fun i rest => draw b <- laws i ;; draw f <- rest ;; point (update f i b)) (point start) (elements I).

(** * Markov decision processes: finitely many states x and pairs z = (x, a); every state has an action *)

Record world := {
  State : Type; Pair : Type; state : Pair -> State; some_pair : Pair;
  finite_states : Finite State; finite_pairs : Finite Pair; has_action : forall x, exists z, state z = x }.
Arguments state {w}.
#[export] Existing Instances finite_states finite_pairs.
Notation model W := (Pair W -> law (State W)). (* the transition probabilities P(.|z) *)
Notation table W := (Pair W -> R).
Notation policy W := (State W -> Pair W). (* x is sent to (x, pi(x)) *)

Section Values.
  Context {W : world}.

  (** The law of the empirical model, from n draws at each pair. *)
  Definition sampled (P : model W) (n : R) : law (model W) := independent (fun z => empirical (P z) (to_nat n)) P.

  Definition greedy (Q : table W) : policy W := fun x =>
    epsilon (inhabits (some_pair W)) (fun best => state best = x /\ forall z, state z = x -> Q z <= Q best).
  Definition backup (P : model W) (pi : policy W) (r : table W) (gamma : R) (Q : table W) : table W :=
    fun z => r z + gamma * mean (P z) (fun y => Q (pi y)).
  Definition bellman P r gamma (Q : table W) : table W := backup P (greedy Q) r gamma Q.
  Definition solution (F : table W -> table W) : table W :=
    epsilon (inhabits (fun _ => 0)) (fun Q => forall z, Q z = F Q z).

  (** The optimal values; and the mean, (I - c P^pi)^-1 f, and the mean square of the sum of c^t f(Z_t). *)
  Definition optimal P r gamma : table W := solution (bellman P r gamma).
  Definition discounted P pi f c : table W := solution (backup P pi f c).
  Definition second_moment P pi f c : table W :=
    discounted P pi (fun z => f z * f z + 2 * c * f z * mean (P z) (fun y => discounted P pi f c (pi y))) (c * c).
End Values.

(** * Algorithms with a generative model

    In each round an algorithm draws a number, its private randomness, and either stops or names a pair, for which it
    is given a next state. A run lists the rounds, latest first. An estimate will be any function of the run. *)

Definition run (W : world) : Type := list (nat * option (Pair W * State W)).
Record algorithm (W : world) := Algorithm { rounds : nat; choose : run W -> law (nat * option (Pair W)) }.
Arguments Algorithm {W}. Arguments rounds {W}. Arguments choose {W}.

Fixpoint continue {W} (A : algorithm W) (P : model W) (remaining : nat) (past : run W) : law (run W) :=
  match remaining with
  | O => point past
  | S later => draw choice <- choose A past ;;
      match snd choice with
      | None => point ((fst choice, None) :: past)
      | Some z => draw y <- P z ;; continue A P later ((fst choice, Some (z, y)) :: past)
      end
  end.
Definition interact {W} (A : algorithm W) (P : model W) : law (run W) := continue A P (rounds A) [].
Definition visits {W} (h : run W) z : R := sum_over h (fun round => indicator (exists y, snd round = Some (z, y))).
Definition transitions {W} (h : run W) z y : R := sum_over h (fun round => indicator (snd round = Some (z, y))).
