"""A proof checker for finite MDPs. It knows nothing of the paper; docs/architecture.md says which parts are trusted."""
