"""The mathematics: the paper's claims, their repairs and sharper forms, and the general facts under them."""
