#!/usr/bin/env python3
"""A source for agg. Try it with `agg plugin check ./agg-source-plugin-name`."""

import json
import sys
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

SAMPLES: list[Json] = [
    {"id": "1", "title": "Your plugin works", "url": "https://example.org/1", "comments": 2},
    {"id": "2", "title": "Now make it fetch something", "url": "https://example.org/2", "comments": 2},
]


def describe(params: Json) -> Json:
    return {"protocol": 1, "name": "plugin-name", "feeds": ["sample"], "capabilities": ["threads"]}


def page(params: Json) -> Json:
    """For a real site, read its API: `posts = get_json(url)`."""
    if params["feed"] != "sample":
        raise SourceError(f"There is no feed `{params['feed']}`.", kind="not_found", remedy="Try plugin-name:sample.")
    return {"title": "plugin-name sample", "items": SAMPLES}


def thread(params: Json) -> Json:
    item = next((item for item in SAMPLES if item["id"] == params["id"]), None)
    if item is None:
        raise SourceError(f"There is no item `{params['id']}`.", kind="not_found")
    first, second = f"{item['id']}-a", f"{item['id']}-b"
    comments = [
        {"id": first, "author": "ann", "body": {"format": "text", "content": "A comment."}},
        {"id": second, "parent": first, "author": "bo", "body": {"format": "markdown", "content": "A *reply*."}},
    ]
    return {"item": item, "comments": comments}


METHODS: dict[str, Callable[[Json], Any]] = {"describe": describe, "page": page, "thread": thread}


# The rest is the protocol, and is the same for every plugin. Stdout belongs to it: print to stderr.


class SourceError(Exception):
    """A failure to show the user, with an optional `kind` and `remedy`."""

    def __init__(self, message: str, **data: str) -> None:
        super().__init__(message)
        self.data = data


def send(**message: Any) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def ask(method: str, /, **params: Any) -> Any:
    """Calls the host: `http`, or the `get` or `set` of `cookie`, `store` or `secret`, as in `secret.get`."""
    send(id="ask", method=method, params=params)
    line = sys.stdin.buffer.readline()
    if not line:
        sys.exit()
    answer = json.loads(line)
    if "error" in answer:
        raise SourceError(answer["error"]["message"], **answer["error"].get("data", {}))
    return answer["result"]


def get_json(url: str, token: str | None = None) -> Any:
    """Fetches through agg, and so with its cookies, proxy, cache and pace."""
    response = ask("http", url=url, headers=bearer(token))
    if response["status"] != 200:
        kind = "login_required" if token and response["status"] == 401 else "failed"
        raise SourceError(f"{url} answered HTTP {response['status']}.", kind=kind)
    return json.loads(response["body"])


def post_json(url: str, value: Any, token: str | None = None) -> Any:
    """Returns the answer whatever its status, since a refusal's JSON says why."""
    headers = {"Content-Type": "application/json", **bearer(token)}
    response = ask("http", url=url, method="POST", headers=headers, body=json.dumps(value))
    try:
        return json.loads(response.get("body", ""))
    except ValueError:
        raise SourceError(f"{url} answered HTTP {response['status']}, and no JSON.") from None


def bearer(token: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"} if token else {}


def serve() -> None:
    while line := sys.stdin.buffer.readline():
        call = json.loads(line)
        if call["method"] not in METHODS:
            send(id=call["id"], error={"code": -32601, "message": f"There is no method `{call['method']}`."})
            continue
        try:
            send(id=call["id"], result=METHODS[call["method"]](call["params"]))
        except SourceError as error:
            send(id=call["id"], error={"code": -32000, "message": str(error), "data": error.data})


if __name__ == "__main__":
    serve()
