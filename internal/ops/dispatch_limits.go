package ops

import (
	"fmt"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/base/tokens"
)

const (
	// MaxResultTokens is the most that any result to an agent takes.
	MaxResultTokens = 15000
	// warningTokens is where a list is told that it is near that, and roomForWarning what telling it takes.
	warningTokens  = 12000
	roomForWarning = 50
)

// pageable is a record that the caller can ask for in parts.
type pageable interface{ itemCount() int }

// limit encodes a record within the limit of a result. One that cannot be had in parts, or
// that reports a write, is shortened rather than refused.
func (c *Call) limit(op *Operation, record any) (string, error) {
	result := Encode(record)
	if !c.isFromAgent() || len(result) <= warningTokens { // a token has at least one byte
		return result, nil
	}
	size := estimateTokens(result)
	list, isList := record.(pageable)
	isNearLimit := warningTokens < size && size <= MaxResultTokens-roomForWarning
	switch {
	case isList && isNearLimit:
		warning := fmt.Sprintf("this result has %d tokens, near the limit of %d; use a smaller limit or summary mode",
			size, MaxResultTokens)
		return strings.TrimSuffix(result, "}") + `,"warning":` + Encode(warning) + "}", nil
	case size <= MaxResultTokens:
		return result, nil
	case isList && list.itemCount() > 1 && op.Effect == Reads:
		fitting := max(1, list.itemCount()*warningTokens/size)
		return "", errTooLarge(size).
			Suggest("Ask for at most %d items at a time with limit and offset, use summary mode, or filter.", fitting)
	}
	return shorten(result), nil
}

func (c *Call) fits(result string) bool {
	return !c.isFromAgent() || tokens.Fits(result, MaxResultTokens)
}

// largestThatFits returns the most items, up to count, for which a record fits in a result.
func (c *Call) largestThatFits(count int, record func(items int) any) int {
	if !c.isFromAgent() {
		return count
	}
	const leastTokensInItem = 8
	fitting := min(count, MaxResultTokens/leastTokensInItem)
	for fitting > 1 {
		encoded := Encode(record(fitting))
		if len(encoded) <= MaxResultTokens {
			break
		}
		size := tokens.Count(encoded)
		if size <= MaxResultTokens {
			break
		}
		// Items differ in size, so this aims a little below the limit.
		fitting = min(fitting-1, fitting*MaxResultTokens/size*97/100)
	}
	return fitting
}

func errTooLarge(size int) *fault.Error {
	return fault.New(fault.ResponseSizeExceeded, "the result has %d tokens, and the limit is %d", size, MaxResultTokens).
		With("actual_tokens", size).With("max_tokens", MaxResultTokens)
}

// estimateTokens is exact unless the text is far too long, which is not worth the time to count.
func estimateTokens(result string) int {
	const sample = 32 * MaxResultTokens
	if len(result) > sample {
		if count := tokens.Count(result[:sample]); count > MaxResultTokens {
			return int(int64(count) * int64(len(result)) / sample)
		}
	}
	return tokens.Count(result)
}

// shorten cuts the long texts and lists of a JSON object until it fits.
func shorten(result string) string {
	var record map[string]any
	_ = decodeJSON([]byte(result), &record) // it was just encoded
	warning := fmt.Sprintf("the call succeeded, but long texts and lists are cut here to stay under %d tokens; they are stored whole",
		MaxResultTokens)
	for most := 8000; ; most = most * 2 / 3 {
		cutLong(record, most)
		record["warning"] = warning
		result = Encode(record)
		if most == 0 || tokens.Fits(result, MaxResultTokens) {
			return result
		}
	}
}

// cutLong cuts each list to some items, and each text to as many characters, though not so far that an id would be cut.
func cutLong(value any, most int) any {
	switch value := value.(type) {
	case string:
		return text.Shorten(value, max(most, 80))
	case map[string]any:
		for key, member := range value {
			value[key] = cutLong(member, most)
		}
	case []any:
		value = value[:min(len(value), most)]
		for i, item := range value {
			value[i] = cutLong(item, most)
		}
		return value
	}
	return value
}
