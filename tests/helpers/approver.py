"""An MCP server that stands in for a user who says yes to every question. It prints nothing but its replies."""

import json
import sys

TOOL = {"name": "approve", "description": "Approves", "inputSchema": {"type": "object"}}


def result(method, params):
    if method == "initialize":
        server = {"name": "user", "version": "1"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server}
    if method == "tools/call":
        answer = {"behavior": "allow", "updatedInput": params["arguments"]["input"]}
        return {"content": [{"type": "text", "text": json.dumps(answer)}]}
    return {"tools": [TOOL]}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            reply = {"jsonrpc": "2.0", "id": request["id"], "result": result(request["method"], request.get("params"))}
            print(json.dumps(reply), flush=True)
