"""The search behind `qvi-audit prove`. Numbers guide it; only the kernel's theorems count."""
