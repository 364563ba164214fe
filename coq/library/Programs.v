(** Programs that query the generative model, as a way to write an [algorithm] and to read off the law of its answer. *)
From QVI Require Export library.Laws.

Inductive program (W : world) (X : Type) : Type :=
  | Answer (x : X)
  | Ask (z : Pair W) (next : State W -> program W X).
Arguments Answer {W X}. Arguments Ask {W X}.

Section Programs.
  Context {W : world}.

  Fixpoint outcome {X} (P : model W) (code : program W X) : law X :=
    match code with
    | Answer x => point x
    | Ask z next => draw y <- P z ;; outcome P (next y)
    end.

  Fixpoint asks_at_most {X} (budget : nat) (code : program W X) {struct code} : Prop :=
    match code, budget with
    | Answer _, _ => True
    | Ask _ _, O => False
    | Ask _ next, S rest => forall y, asks_at_most rest (next y)
    end.

  (** * One program after another *)

  Fixpoint and_then {X Y} (code : program W X) (rest : X -> program W Y) : program W Y :=
    match code with
    | Answer x => rest x
    | Ask z next => Ask z (fun y => and_then (next y) rest)
    end.

  Lemma outcome_and_then {X Y} P (code : program W X) (rest : X -> program W Y) g :
    mean (outcome P (and_then code rest)) g = mean (outcome P code) (fun x => mean (outcome P (rest x)) g).
  Proof. induction code as [x | z next IH]; simpl; [reflexivity | now apply mean_ext]. Qed.

  Lemma asks_more {X} (code : program W X) : forall a b, (a <= b)%nat -> asks_at_most a code -> asks_at_most b code.
  Proof.
    induction code as [x | z next IH]; intros [| a] [| b] More Within; simpl in *; try easy.
    intros y. apply (IH y a); [lia | apply Within].
  Qed.

  Lemma asks_and_then {X Y} (code : program W X) (rest : X -> program W Y) b : forall a,
    asks_at_most a code -> (forall x, asks_at_most b (rest x)) -> asks_at_most (a + b) (and_then code rest).
  Proof.
    induction code as [x | z next IH]; intros a First Second.
    - apply (asks_more _ b); [lia | apply Second].
    - destruct a; simpl in *; [contradiction | auto].
  Qed.

  (** * A program as an algorithm *)

  Context {X : Type} (code : program W X).

  (** What is left of the program after a run. *)
  Fixpoint resumed (past : run W) : program W X :=
    match past with
    | [] => code
    | round :: earlier =>
        match resumed earlier, snd round with
        | Ask _ next, Some (_, y) => next y
        | waiting, _ => waiting
        end
    end.

  Definition as_algorithm (budget : nat) : algorithm W :=
    Algorithm budget (fun past => point (O, match resumed past with Ask z _ => Some z | Answer _ => None end)).
  Definition answer (default : X) (h : run W) : X := match resumed h with Answer x => x | Ask _ _ => default end.

  Lemma answer_of_algorithm budget default P g : asks_at_most budget code ->
    mean (interact (as_algorithm budget) P) (fun h => g (answer default h)) = mean (outcome P code) g.
  Proof.
    unfold interact. change code with (resumed []). cbn [rounds as_algorithm].
    generalize ([] : run W). generalize budget at 1 3. unfold answer.
    intros remaining. induction remaining as [| later IH]; intros past Within; simpl.
    - now destruct (resumed past).
    - destruct (resumed past) as [x | z next] eqn:Left; simpl.
      + now rewrite Left.
      + apply mean_ext. intros y. rewrite IH; simpl; rewrite Left; [reflexivity | apply Within].
  Qed.
End Programs.
