"""How an operation is defined, checked, retried and committed."""
