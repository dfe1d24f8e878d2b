"""The hub that runs on this machine.

`control` decides what to do. `address` and `home_database` are the home's records of its hub,
`hub_process` starts, finds and ends the process, and `recovery` serves when the records are wrong.
"""
