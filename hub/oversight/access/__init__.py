"""Who may use the hub: users' tokens, and browsers' sign-ins."""
