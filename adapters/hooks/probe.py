"""A round trip for `baton doctor`: the way that an edit takes, with nothing recorded."""

from adapters.hooks.local_hub import call, find_hub
from adapters.hooks.transport import HubError
from hub.base.discovery.checkout import find_enrolled


def probe(folder: str) -> dict[str, object]:
    try:
        checkout = find_enrolled(folder)
        if checkout is None:
            return {"ok": False, "problem": f"{folder} is not enrolled; run `baton setup` there"}
        hub = find_hub()
        # No chat has an empty name, so this ends nothing, yet it needs the right to write.
        call(hub, "chat_end", {"project": checkout.project, "chat": ""})
    except (HubError, ValueError, OSError) as error:
        return {"ok": False, "problem": str(error)}
    return {"ok": True, "project": checkout.project, "hub": hub.url}
