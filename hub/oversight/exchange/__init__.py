"""Memories, handoffs and todos as records, which import and sync share."""
