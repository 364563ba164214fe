"""Files, images and terminal columns."""
