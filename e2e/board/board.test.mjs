// One user's session, in order, in a copy of examples/chatbot.
import "./everyday.mjs";
import "./awkward.mjs";
