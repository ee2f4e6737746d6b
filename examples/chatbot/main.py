import asyncio

from bot import Bot

if __name__ == "__main__":
    asyncio.run(Bot("chat.example.com").run("Hello"))
