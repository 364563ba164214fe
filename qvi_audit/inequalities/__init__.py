"""Deciding an inequality, and replaying a certificate."""
