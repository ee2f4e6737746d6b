package facts

import "slices"

// exprSet allocates nothing while it is small, and then has a bit for each expression of the file.
type exprSet struct {
	count int
	few   [24]ExprID
	bits  []uint64
}

// add reports whether e is new. The file has total expressions.
func (s *exprSet) add(e ExprID, total int) bool {
	if s.count < len(s.few) {
		if slices.Contains(s.few[:s.count], e) {
			return false
		}
		s.few[s.count], s.count = e, s.count+1
		return true
	}
	if s.bits == nil {
		s.bits = make([]uint64, total/64+1)
		for _, earlier := range s.few {
			s.bits[earlier/64] |= 1 << (earlier % 64)
		}
	}
	isNew := s.bits[e/64]&(1<<(e%64)) == 0
	s.bits[e/64] |= 1 << (e % 64)
	return isNew
}
