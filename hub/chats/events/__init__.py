"""The hub's side of `baton-hook`. Each hook event is one operation, served only over REST."""
