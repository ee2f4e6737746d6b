import asyncio

from bot import Bot


def test_the_bot_greets():
    bot = Bot("chat.example.com")
    asyncio.run(bot.run("Hello"))
    assert [message.text for message in bot.sent] == ["Hello"]
