"""What happens after a claim is refused."""
