from dataclasses import dataclass


@dataclass
class Message:
    channel: str
    text: str
    urgent: bool = False
