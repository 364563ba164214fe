(** The symbols of the kernel that Statements.v does not mention. Exported proofs and their statements use them. *)
From QVI Require Export Definitions.

Definition integer (x : R) : Prop := exists k : Z, x = IZR k.

(** The kernel's power. A fractional power of a <= 0 and a negative power of 0 are 0, and 0^0 is 1. *)
Definition rpow (a b : R) : R := ite (integer b) (powerRZ a (Int_part b)) (ite (0 < a) (exp (b * ln a)) 0).

(** f 0 + ... + f (k - 1) *)
Definition series (f : R -> R) (k : R) : R := sum_over (seq 0 (to_nat k)) (fun j => f (INR j)).

(** A point at which f is largest. The default shows that the type has a point. *)
Definition argmax {A} (default : A) (f : A -> R) : A := epsilon (inhabits default) (fun x => forall y, f y <= f x).

Definition iterate {W} (start : table W) (F : table W -> table W) (k : R) : table W := Nat.iter (to_nat k) F start.

(** KL(q || p) <= rho, in the form of Donsker and Varadhan; and a law of that ball with the largest mean of f. *)
Definition near {A} (p : law A) (rho : R) (q : law A) : Prop :=
  forall g, mean q g <= ln (mean p (fun y => exp (g y))) + rho.
Definition extremal {W} (p : law (State W)) (f : State W -> R) (rho : R) : law (State W) :=
  epsilon (inhabits p) (fun q => near p rho q /\ forall other, near p rho other -> mean other f <= mean q f).

(** The uniform law on 0, ..., n - 1; and independent such numbers u z < sizes z. *)
Fixpoint uniform_below (n : nat) : law R :=
  match n with
  | O => point 0
  | S largest => mix (/ INR n) (point (INR largest)) (uniform_below largest)
  end.
Definition uniform {W} (sizes : table W) : law (table W) :=
  independent (fun z => uniform_below (to_nat (sizes z))) (fun _ => 0).

(** The kernel's types are not empty. *)
Definition some_state (W : world) : State W := state (some_pair W).
Definition idle (W : world) : algorithm W := Algorithm 0 (fun _ => point (O, None)).
