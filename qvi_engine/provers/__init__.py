"""Untrusted provers. Whatever they find, the kernel checks."""
