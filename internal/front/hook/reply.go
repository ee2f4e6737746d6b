package hook

import "xfile/internal/ops"

// takesContext reports an event whose reply reaches the agent. Cursor's prompt event can only veto.
func (e *Event) takesContext() bool {
	return e.kind == afterTool || e.kind == prompt && e.name != "beforeSubmitPrompt"
}

// contextReply adds a text to what the agent sees.
func (e *Event) contextReply(added string) string {
	if e.name == "postToolUse" { // Cursor
		return ops.Encode(fields{"additional_context": added})
	}
	return ops.Encode(fields{"hookSpecificOutput": fields{"hookEventName": e.name, "additionalContext": added}})
}

// sendBackReply has an agent that was about to stop go on, with a text as its next message.
func (e *Event) sendBackReply(reason string) string {
	reply := fields{"decision": "block", "reason": reason}
	switch {
	case e.name == "stop" || e.name == "subagentStop": // Cursor
		reply = fields{"followup_message": reason}
	case e.name == "AfterAgent": // Gemini CLI
		reply["decision"] = "deny"
	case e.stop.wantsNestedDecision:
		reply["hookSpecificOutput"] = fields{"hookEventName": e.name, "decision": "block", "reason": reason}
	}
	return ops.Encode(reply)
}

// userReply shows a text to the user, and lets the agent stop.
func userReply(message string) string { return ops.Encode(fields{"systemMessage": message}) }
