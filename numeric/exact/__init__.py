"""MDPs, QVI and tail probabilities in rational arithmetic. Counterexamples are evaluated with these."""
