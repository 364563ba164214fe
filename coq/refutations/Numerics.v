(** Comparisons of numbers that involve exp, log and powers, by the interval arithmetic of steps/Enclosures.v. *)
From QVI Require Import steps.Enclosures.
From QVI Require Export library.Numbers.

Ltac formula_of x :=
  let unary node a := (let f := formula_of a in constr:(node f)) in
  let binary node a b := (let f := formula_of a in let g := formula_of b in constr:(node f g)) in
  lazymatch x with
  | IZR ?n => constr:(FNumber n 1)
  | ?a + ?b => binary FAdd a b
  | ?a - ?b => binary FSub a b
  | ?a * ?b => binary FMul a b
  | ?a / ?b => binary FDiv a b
  | rpow ?a ?b => binary FPow a b
  | - ?a => unary FNeg a
  | exp ?a => unary FExp a
  | ln ?a => unary FLog a
  | floor ?a => unary FFloor a
  | ceiling ?a => unary FCeiling a
  end.

(** Proves a < b or a <= b, for a and b without variables, by computing with so many decimal digits. *)
Ltac numerically digits :=
  lazymatch goal with |- _ ?a ?b => let gap := formula_of (b - a) in by_enclosure digits gap end.

(** Interval loads ssreflect, which turns off the meaning of bullets. *)
#[export] Set Bullet Behavior "Strict Subproofs".
