"""The messages and files that the fake holds."""

from collections.abc import Sequence

from . import payloads
from .actors import Upload
from .components import CARD
from .payloads import Json

EPHEMERAL, LOADING = 1 << 6, 1 << 7
PIN_NOTICE = 6  # a type of message


class Messages(dict[str, Json]):
    """Every message by id, oldest first. Edits change a message in place."""

    def __init__(self, base_url: str) -> None:
        self.files: dict[str, bytes] = {}  # by attachment id
        self._base_url = base_url

    def in_channel(self, channel_id: int) -> list[Json]:
        """What everyone in the channel can see."""
        return [m for m in self.values() if m["channel_id"] == str(channel_id) and not m["flags"] & EPHEMERAL]

    def create(self, channel_id: int, body: Json, files: Sequence[Upload]) -> Json:
        message = payloads.empty_message(channel_id)
        message["flags"] = (body.get("flags") or 0) & EPHEMERAL
        self[message["id"]] = message
        return self.edit(message, body, files)

    def edit(self, message: Json, body: Json, files: Sequence[Upload]) -> Json:
        for key, empty in (("content", ""), ("embeds", []), ("components", [])):
            if key in body:
                message[key] = body[key] or empty
        if "attachments" in body:
            kept = {str(attachment["id"]) for attachment in body["attachments"]}
            message["attachments"] = [a for a in message["attachments"] if a["id"] in kept]
        message["attachments"] += [self.attach(file) for file in files]
        # Visibility is fixed when a message is created, and a card stays one.
        message["flags"] = message["flags"] & ~LOADING | (body.get("flags") or 0) & CARD
        return message

    def attach(self, upload: Upload) -> Json:
        file_id = payloads.snowflake()
        self.files[file_id] = upload.data
        url = f"{self._base_url}/cdn/attachments/{file_id}"
        return {"id": file_id, "filename": upload.filename, "size": len(upload.data), "url": url, "proxy_url": url}
