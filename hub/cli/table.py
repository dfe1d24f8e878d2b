"""Every command, by the section of `baton --help` that lists it, and where its code is.

The code is a click command, or an operation from which one is made. It is imported only when the
command is called. A name with a space in it is a subcommand.
"""

SECTIONS = {
    "Start": {
        "demo": "hub.cli.commands.viewing:demo",
        "setup": "hub.cli.commands.setup:setup",
        "doctor": "hub.cli.commands.doctor:doctor",
        "open": "hub.cli.commands.viewing:open_command",
        "tui": "hub.cli.commands.viewing:tui",
    },
    "See": {
        "status": "hub.chats.status:status",
        "briefing": "hub.chats.status:briefing",
        "sessions": "hub.oversight.history.sessions:sessions",
        "handoffs": "hub.chats.handoff.operations:handoffs",
        "projects": "hub.work.projects:projects",
        "projects rename": "hub.work.projects:rename_project",
        "standup": "hub.oversight.history.standup:standup",
        "ledger": "hub.cli.commands.history:ledger",
        "why": "hub.oversight.history.why:why",
    },
    "Work": {
        "claim": "hub.work.leases.operations:claim",
        "check": "hub.work.leases.operations:check",
        "release": "hub.work.leases.operations:release",
        "run": "hub.cli.commands.run:run",
        "todo": "hub.work.todos.operations:todo",
        "handoff": "hub.chats.handoff.operations:handoff",
        "message": "hub.work.messages.operations:message",
        "conflicts decide": "hub.work.conflicts.operations:decide",
        "conflicts": "hub.work.conflicts.operations:conflicts",
        "conflicts break": "hub.work.leases.operations:break_lease",
        "resolve": "hub.work.conflicts.operations:resolve",
        "boot": "hub.chats.boot:boot",
        "leave": "hub.chats.boot:leave",
    },
    "Remember": {
        "remember": "hub.brain.operations.remember:remember",
        "recall": "hub.brain.operations.recall:recall",
        "forget": "hub.brain.operations.editing:forget",
        "unforget": "hub.brain.operations.editing:unforget",
        "memories": "hub.brain.operations.review:memories",
        "stats": "hub.brain.operations.review:stats",
        "extract": "hub.cli.commands.extract:extract",
        "import": "hub.cli.commands.importing:import_",
        "sync": "hub.cli.commands.sync:sync",
    },
    "Prove": {
        "verify": "hub.cli.commands.proving:verify",
        "checkpoint": "hub.cli.commands.proving:checkpoint",
        "prove": "hub.cli.commands.proving:prove",
        "export": "hub.cli.commands.history:export",
        "erase": "hub.cli.commands.erasing:erase",
        "rebuild": "hub.cli.commands.proving:rebuild",
    },
    "Run the hub": {
        "serve": "hub.cli.commands.serve:serve",
        "start": "hub.cli.commands.serve:start",
        "stop": "hub.cli.commands.serve:stop",
        "login": "hub.cli.commands.login:login",
        "logout": "hub.cli.commands.login:logout",
        "whoami": "hub.oversight.access.tokens:whoami",
        "token create": "hub.oversight.access.tokens:create_token",
        "token list": "hub.oversight.access.tokens:list_tokens",
        "token revoke": "hub.oversight.access.tokens:revoke_token",
        "token confirm": "hub.oversight.access.tokens:confirm_tokens",
        "token show": "hub.cli.commands.login:show",
        "backup": "hub.cli.commands.backup:backup",
        "restore": "hub.cli.commands.backup:restore",
    },
    "More": {
        "erasures": "hub.cli.commands.erasing:erasures",
        "inspect-worker": "hub.cli.commands.inspect_worker:inspect_worker",
        "keygen": "hub.cli.commands.sync:keygen",
        "search-index": "hub.brain.operations.review:search_index",
        "stdio": "hub.cli.commands.stdio:stdio",
    },
}

GROUP_HELP = {"token": "Make, list and revoke users' tokens."}

COMMANDS = {name: place for section in SECTIONS.values() for name, place in section.items()}
