"""Which texts of the ledger are destroyed or hidden."""
