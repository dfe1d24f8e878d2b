"""The PostgreSQL database, which several hubs can share."""
