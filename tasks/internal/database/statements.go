package database

import (
	"context"
	"database/sql"
	"sync"
)

// maxStatements bounds the cache, since lists and windows make for many variants.
const maxStatements = 400

// statements keeps those that come again, for all transactions. Compiling them is a large part
// of the work of a usual request.
type statements struct {
	mu sync.Mutex
	// byText has nil for one that was used once, so that a short command pays nothing.
	byText map[string]*sql.Stmt
}

func (s *statements) get(text string) *sql.Stmt {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byText[text]
}

// add needs a connection, so its caller must hold none.
func (s *statements) add(ctx context.Context, pool *sql.DB, text string) {
	s.mu.Lock()
	_, isRepeated := s.byText[text]
	s.mu.Unlock()
	var prepared *sql.Stmt
	if isRepeated {
		prepared, _ = pool.PrepareContext(ctx, text) // without it, each transaction prepares its own
	}
	for _, unwanted := range s.put(text, prepared) {
		if unwanted != nil {
			_ = unwanted.Close() // transactions that use it go on
		}
	}
}

// put returns the statements that it has displaced. A full cache starts again empty.
func (s *statements) put(text string, prepared *sql.Stmt) (displaced map[string]*sql.Stmt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byText == nil || len(s.byText) >= maxStatements {
		displaced = s.byText
		s.byText = map[string]*sql.Stmt{}
	} else {
		displaced = map[string]*sql.Stmt{text: s.byText[text]}
	}
	s.byText[text] = prepared
	return displaced
}
