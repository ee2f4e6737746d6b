package ops

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/base/tokens"
)

const (
	// MaxResultTokens is the most that any result to an agent takes.
	MaxResultTokens = 15000
	// warningTokens is where a list is told that it is near that.
	warningTokens = 12000
)

// Encode returns a record as compact JSON, with <, > and & as they are.
func Encode(record any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		panic(err) // records are plain data
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// shown makes a user's value safe to repeat in a message.
func shown(value string) string { return text.Shorten(value, 200) }

func (c *Call) fits(result string) bool {
	return c.Output != nil || tokens.Fits(result, MaxResultTokens)
}

// largestThatFits returns the most items, up to count, for which a record fits in a result.
func (c *Call) largestThatFits(count int, record func(items int) any) int {
	fitting := min(count, MaxResultTokens/8) // no item is smaller
	if c.Output != nil {
		return count
	}
	for fitting > 1 {
		size := Encode(record(fitting))
		if len(size) <= MaxResultTokens {
			break
		}
		taken := tokens.Count(size)
		if taken <= MaxResultTokens {
			break
		}
		fitting = min(fitting-1, fitting*MaxResultTokens/taken*97/100)
	}
	return fitting
}

// divisible is a record that the caller can ask for in parts.
type divisible interface{ parts() int }

// limit encodes a record within the limit of a result. One that cannot be had in parts, or
// that reports a write, is shortened rather than refused.
func (c *Call) limit(op *Operation, record any) (string, error) {
	result := Encode(record)
	if c.Output != nil || len(result) <= warningTokens {
		return result, nil
	}
	list, isList := record.(divisible)
	const roomForWarning = 50
	switch size := estimate(result); {
	case size <= warningTokens || size <= MaxResultTokens && (!isList || size > MaxResultTokens-roomForWarning):
		return result, nil
	case size <= MaxResultTokens:
		warning := fmt.Sprintf("this result has %d tokens, near the limit of %d; use a smaller limit or summary mode", size, MaxResultTokens)
		return strings.TrimSuffix(result, "}") + `,"warning":` + Encode(warning) + "}", nil
	case isList && list.parts() > 1 && op.Effect == Reads:
		return "", tooLarge(size).
			Suggest("Ask for at most %d items at a time with limit and offset, use summary mode, or filter.", max(1, list.parts()*warningTokens/size))
	}
	return shorten(result), nil
}

func tooLarge(size int) *fault.Error {
	return fault.New(fault.ResponseSizeExceeded, "the result has %d tokens, and the limit is %d", size, MaxResultTokens).
		With("actual_tokens", size).With("max_tokens", MaxResultTokens)
}

// estimate is exact unless the text is far too long, which is not worth the time to count.
func estimate(result string) int {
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
	for most := 8000; ; most = most * 2 / 3 {
		cutLong(record, most)
		record["warning"] = fmt.Sprintf("the call succeeded, but long texts and lists are cut here to stay under %d tokens; they are stored whole", MaxResultTokens)
		if result = Encode(record); most == 0 || tokens.Fits(result, MaxResultTokens) {
			return result
		}
	}
}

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
