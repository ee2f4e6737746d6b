package wire

import (
	"strings"
	"testing"
)

func TestAnAnswerPastTheLimitBecomesAnError(t *testing.T) {
	var sent strings.Builder
	stream := NewStream(Lines, nil, &sent)
	stream.maxWritten = 20
	for _, message := range []string{`{"method":"too long to send"}`, `{"id":7,"result":"too long"}`} {
		if err := stream.Write([]byte(message)); err != nil {
			t.Fatal(err)
		}
	}
	if want := `{"error":{"code":-32603,"message":"the answer is over the limit of 64 MB"},"id":7,"jsonrpc":"2.0"}` + "\n"; sent.String() != want {
		t.Errorf("sent %s", sent.String())
	}
}
