"""A source with one long thread, which a test can change between two visits."""

import json

from rig import Agg

STORY = "forum:s"

PLUGIN = """#!/usr/bin/env python3
import json, sys
comments = json.loads({comments!r})
story = {{"id": "s", "title": "A long thread", "discussion_url": "https://forum.example/s", "comments": len(comments)}}
if text := {text!r}:
    story["body"] = {{"format": "text", "content": text}}
answers = {{
    "describe": {{"protocol": 1, "name": "forum", "title": "The Forum", "vote": "like",
                 "capabilities": ["threads", "votes"]}},
    "page": {{"items": [story]}},
    "thread": {{"item": story, "comments": comments}},
}}
for line in sys.stdin:
    call = json.loads(line)
    print(json.dumps({{"jsonrpc": "2.0", "id": call["id"], "result": answers.get(call["method"])}}), flush=True)
"""


def comment(number: int, parent: int | None = None) -> dict[str, object]:
    text = f"Comment {number} says this. " + "It goes on for a line or two, as they do. " * 3
    return {"id": str(number), "parent": parent and str(parent), "author": f"writer{number}",
            "score": 2, "url": f"https://forum.example/c/{number}", "body": {"format": "text", "content": text}}


def branches(count: int) -> list[dict[str, object]]:
    """Top-level comments 100, 200 and so on. Each has nine replies, and the last of those has one more: 110, 210."""
    comments = []
    for root in range(100, 100 * count + 1, 100):
        replies = [comment(root + number, root) for number in range(1, 10)]
        comments += [comment(root), *replies, comment(root + 10, root + 9)]
    return comments


def install(agg: Agg, comments: list[dict[str, object]], text: str = "") -> None:
    """Makes these the thread's comments, and this the story's text."""
    plugin = agg.home.parent / "agg-source-forum"
    plugin.write_text(PLUGIN.format(comments=json.dumps(comments), text=text))
    plugin.chmod(0o755)
    agg("plugin", "install", str(plugin))


def publish(agg: Agg, comments: list[dict[str, object]]) -> None:
    """Makes these the thread's comments, and fetches it without marking anything."""
    install(agg, comments)
    agg("comments", STORY, "--json")


def new_comments(agg: Agg) -> list[str]:
    kept = json.loads(agg("comments", STORY, "--json", "--offline"))["comments"]
    return [each["id"].removeprefix("forum:") for each in kept if each["new"]]
