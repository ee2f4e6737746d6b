import asyncio


async def retry_with_backoff(func, max_attempts=3, base_delay=1.0):
    """Retry with exponential backoff."""
    for attempt in range(max_attempts - 1):
        try:
            return await func()
        except ConnectionError:
            await asyncio.sleep(base_delay * 2**attempt)
    return await func()
