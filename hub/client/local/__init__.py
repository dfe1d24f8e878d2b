"""The hub that runs on this machine: finding, starting, replacing and stopping it."""
