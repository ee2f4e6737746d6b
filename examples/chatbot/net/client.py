from .message import Message


class Client:
    """A connection to a chat server."""

    def __init__(self, host: str, timeout: float = 5.0):
        self.host = host
        self.timeout = timeout
        self.sent: list[Message] = []

    async def connect(self) -> None:
        print("Connected to", self.host)

    def send(self, message: Message) -> None:
        """Queue a message for its channel."""
        self.sent.append(message)

    def on_close(self) -> None:
        pass
