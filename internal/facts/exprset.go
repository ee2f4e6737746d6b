package facts

import "slices"

// exprSet allocates nothing while it is small, and then has a bit for each expression of the file.
type exprSet struct {
	count int
	first [24]ExprID
	rest  []uint64
}

// add reports whether e is new. The file has total expressions.
func (s *exprSet) add(e ExprID, total int) bool {
	if slices.Contains(s.first[:min(s.count, len(s.first))], e) {
		return false
	}
	if s.count < len(s.first) {
		s.first[s.count] = e
	} else {
		if s.rest == nil {
			s.rest = make([]uint64, total/64+1)
		}
		word, bit := &s.rest[e/64], uint64(1)<<(e%64)
		if *word&bit != 0 {
			return false
		}
		*word |= bit
	}
	s.count++
	return true
}
