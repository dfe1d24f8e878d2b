"""Fencing tokens: every grant's is greater than those of all earlier grants in its project."""

from hub.core.call import Call
from hub.leases.changes import LeaseGranted, token_of


def record_grant(call: Call, granted: LeaseGranted) -> int:
    """Record the grant, and return its fencing token."""
    return token_of(call.record(granted))
