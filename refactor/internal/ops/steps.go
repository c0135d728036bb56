package ops

// Steps returns the work that has been counted against [MaxSteps].
func (m *Machine) Steps() int { return m.steps }
