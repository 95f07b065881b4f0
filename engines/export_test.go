package engines

// Conceded shows tests whether resignations ended the match.
func (m Match) Conceded() bool { return m.conceded() }
