package tasks

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// The types here wrap a pointer to a field, and serve both to scan and to store it. So
// one list of columns describes a row in both directions.

type timeColumn struct{ *time.Time }

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func (c timeColumn) Value() (driver.Value, error) { return millis(*c.Time), nil }

func (c timeColumn) Scan(source any) error {
	if n, _ := source.(int64); n != 0 {
		*c.Time = time.UnixMilli(n).UTC()
	}
	return nil
}

type jsonColumn struct{ field any }

func (c jsonColumn) Value() (driver.Value, error) {
	encoded, err := json.Marshal(c.field)
	if text := string(encoded); text != "null" && text != "[]" {
		return text, err
	}
	return "", nil
}

func (c jsonColumn) Scan(source any) error {
	if text, _ := source.(string); text != "" {
		return json.Unmarshal([]byte(text), c.field)
	}
	return nil
}

type flagColumn struct{ flag *bool }

func (c flagColumn) Value() (driver.Value, error) {
	if *c.flag {
		return int64(1), nil
	}
	return int64(0), nil
}

func (c flagColumn) Scan(source any) error {
	*c.flag = source != int64(0)
	return nil
}

type priorityColumn struct{ *Priority }

func (c priorityColumn) Value() (driver.Value, error) { return int64(c.rank()), nil }

func (c priorityColumn) Scan(source any) error {
	rank, _ := source.(int64)
	if rank < 0 || int(rank) >= len(Priorities()) {
		return fmt.Errorf("a task has the priority %d", rank)
	}
	*c.Priority = Priorities()[rank]
	return nil
}
