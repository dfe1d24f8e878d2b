"""What people do with the record: read, verify, erase, exchange and back it up."""
