"""An agent's chat from start to end: its boot, briefing, hook events and handoff."""
