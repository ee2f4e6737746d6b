from .client import Client
from .message import Message

__all__ = ["Client", "Message"]
