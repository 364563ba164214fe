"""The language of derivations. It is not trusted: the kernel checks every step."""
