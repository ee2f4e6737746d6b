"""A chat bot that keeps trying until it is connected."""

from net import Client, Message
from retry import retry_with_backoff


class Bot(Client):
    async def run(self, greeting):
        await retry_with_backoff(self.connect, max_attempts=5)
        self.send(Message("#general", greeting))

    def on_close(self) -> None:
        print("Goodbye from", self.host)
