"""An MCP client with no model: it asks for Mousepad, types a note, saves it and keeps a screenshot.

`scripts/example` runs it. By hand: write_a_note.py FOLDER DESKHAND [ARGUMENT]...
"""

import asyncio
import base64
import os
import sys
import time
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult, ImageContent, Implementation, TextContent

NOTE = "Written by an agent through Deskhand.\nGrüße, 世界!\n"


def text_of(result: CallToolResult) -> str:
    return "\n".join(part.text for part in result.content if isinstance(part, TextContent))


async def call(client: Client, tool: str, **arguments: Any) -> CallToolResult:
    result = await client.call_tool(tool, arguments)
    print(f"{tool}: {text_of(result)}", flush=True)
    if result.is_error:
        raise RuntimeError(text_of(result))
    return result


async def write_note(client: Client, note: Path, screenshot: Path) -> None:
    request = {"apps": ["Mousepad"], "reason": f"To write a short note and save it as {note.name}."}
    while text_of(await call(client, "request_access", **request)).startswith("pending"):
        pass
    if "is in front" in text_of(await call(client, "open_application", app="Mousepad")):
        # It was open already, so leave the person's document alone.
        await call(client, "key", text="ctrl+n")
    await call(client, "type", text=NOTE)
    await call(client, "key", text="ctrl+s")
    # A model would look for the dialog in a screenshot. This client has no eyes, and gives it time.
    await call(client, "wait", duration=2)
    await call(
        client,
        "computer_batch",
        actions=[{"action": "key", "text": "ctrl+a"}, {"action": "type", "text": f"{note}\n"}],
    )

    deadline = time.monotonic() + 30
    while not (note.exists() and note.read_text(encoding="utf-8") == NOTE):
        if time.monotonic() > deadline:
            raise RuntimeError(f"{note} does not hold the note")
        await asyncio.sleep(0.1)

    result = await call(
        client, "computer_batch", actions=[{"action": "wait", "duration": 0.5}, {"action": "screenshot"}]
    )
    image = next(part for part in result.content if isinstance(part, ImageContent))
    screenshot.write_bytes(base64.b64decode(image.data))


async def main(folder: Path, command: list[str]) -> int:
    note, screenshot = folder / "note.txt", folder / "screenshot.jpg"
    if note.exists():
        print(f"{note} exists already. Give another folder.", file=sys.stderr)
        return 1
    folder.mkdir(parents=True, exist_ok=True)
    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    async with Client(server, client_info=Implementation(name="Deskhand example", version="1")) as client:
        try:
            await write_note(client, note, screenshot)
        except RuntimeError as error:
            print(f"Stopped: {error}", file=sys.stderr)
            return 1
    print(f"Saved {note} and {screenshot}")
    return 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(asyncio.run(main(Path(sys.argv[1]).resolve(), sys.argv[2:])))
