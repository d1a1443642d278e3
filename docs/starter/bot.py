#!/usr/bin/env python3
"""A starter punter. It grows outwards from the mines; make choose() your own."""

import json
import os
import sys
from typing import Any

Json = dict[str, Any]


def send(message: Json) -> None:
    payload = json.dumps(message, separators=(",", ":")).encode()
    sys.stdout.buffer.write(b"%d:%s" % (len(payload), payload))
    sys.stdout.buffer.flush()


def receive() -> Json:
    length = b""
    while (byte := sys.stdin.buffer.read(1)) != b":":
        if not byte:
            sys.exit()
        length += byte
    message: Json = json.loads(sys.stdin.buffer.read(int(length)))
    return message


def follow(state: Json, moves: list[Json]) -> None:
    """Read every move: after a timeout the list holds several rounds."""
    taken: set[frozenset[int]] = set()
    for move in moves:
        if made := move.get("claim") or move.get("option") or move.get("splurge"):
            route = made.get("route") or [made["source"], made["target"]]
            taken.update(map(frozenset, zip(route, route[1:])))
            if made["punter"] == state["me"]:
                state["reached"] += [site for site in route if site not in state["reached"]]
    state["free"] = [river for river in state["free"] if frozenset(river) not in taken]


def choose(state: Json) -> Json:
    """Claim a river that leads on from the site that was reached last."""
    if not state["free"]:
        return {"pass": {"punter": state["me"]}}
    age = {site: order + 1 for order, site in enumerate(state["reached"])}
    edge = [(a, b) for a, b in state["free"] if (a in age) != (b in age)]
    source, target = max(edge, key=lambda r: age.get(r[0]) or age[r[1]], default=state["free"][0])
    print("@towpath", json.dumps({"numbers": {"ways on": len(edge)}}), file=sys.stderr, flush=True)
    return {"claim": {"punter": state["me"], "source": source, "target": target}}


# Offline, every message goes to a new process, and the state is its only memory.
offline = os.environ.get("TOWPATH_PERSISTENT") != "1"
send({"me": "python-starter"})
receive()
while "stop" not in (message := receive()):
    if "map" in message:
        rivers = [[river["source"], river["target"]] for river in message["map"]["rivers"]]
        state = {"me": message["punter"], "free": rivers, "reached": message["map"]["mines"]}
        reply = {"ready": state["me"]}
    elif "move" in message:
        state = message["state"] if offline else state
        follow(state, message["move"]["moves"])
        reply = choose(state)
    else:
        continue
    send(reply | {"state": state} if offline else reply)
    if offline:
        break
