package python

// This file has the questions about syntax that several detectors ask.

// keywordValue returns what a list of arguments passes under a keyword, or the zero node.
func keywordValue(arguments node, keyword string) node {
	for argument := range arguments.Children() {
		if argument.Kind() == "keyword_argument" && argument.First().Text() == keyword {
			return argument.Field("value")
		}
	}
	return node{}
}

// argumentFor returns what a list of arguments passes for a parameter, by its position or its keyword.
func argumentFor(arguments node, position int, keyword string) node {
	argument := arguments.First()
	for range position {
		argument = argument.Next()
	}
	if argument.Exists() && argument.Kind() != "keyword_argument" {
		return argument
	}
	return keywordValue(arguments, keyword)
}

// lastName returns c for `a.b.c`, `a.b.c(…)` and `a.b.c[…]`.
func lastName(n node) string {
	switch n.Kind() {
	case "identifier":
		return n.Text()
	case "attribute":
		return n.Field("attribute").Text()
	case "call", "subscript", "type", "generic_type", "decorator":
		return lastName(n.First())
	}
	return ""
}

// firstObject returns a for `a.b.c`.
func firstObject(n node) node {
	for n.Kind() == "attribute" {
		n = n.First()
	}
	return n
}

func withoutParentheses(n node) node {
	for n.Kind() == "parenthesized_expression" {
		n = n.First()
	}
	return n
}

// isNamePath reports a name, or an attribute of something.
func isNamePath(n node) bool { return n.Kind() == "identifier" || n.Kind() == "attribute" }

// isCallOf reports a call of a plain name.
func isCallOf(n node, function string) bool {
	return n.Kind() == "call" && n.First().Text() == function
}

func isDisplay(n node) bool { return n.Kind() == "list" || n.Kind() == "tuple" || n.Kind() == "set" }

// isFixedString reports a string literal with nothing interpolated into it.
func isFixedString(n node) bool { return n.Kind() == "string" && !n.Has("interpolation") }

// stringContent returns a literal's text between its quotes.
func stringContent(literal node) string { return literal.Child("string_content").Text() }

// stringsIn returns the contents of a string, of adjacent ones, or of those in a display.
func stringsIn(n node) (contents []string) {
	n = withoutParentheses(n)
	if n.Kind() == "string" {
		return []string{stringContent(n)}
	}
	if isDisplay(n) || n.Kind() == "concatenated_string" {
		for item := range n.Children() {
			contents = append(contents, stringsIn(item)...)
		}
	}
	return contents
}

func isExceptClause(n node) bool {
	return n.Kind() == "except_clause" || n.Kind() == "except_group_clause"
}
