package e2e

// pause can do nothing, for lack of signals.
func (s *sandbox) pause(int) (resume func()) { return func() {} }
