"""The trusted checker. It uses the standard library alone; docs/trust.md says what it means."""
