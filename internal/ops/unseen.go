package ops

// Unseen is something that xfile could not see, and that could change an answer.
type Unseen struct {
	// Kind is namesake, mention or unread.
	Kind string `json:"kind"`
	// Name is what a namesake or a mention spells.
	Name string `json:"name,omitempty"`
	// At is the first of the Places, each path:line or a path. Count includes those that are not listed.
	At      string   `json:"at"`
	Places  []string `json:"places,omitempty"`
	Count   int      `json:"count"`
	Message string   `json:"message"`
}
