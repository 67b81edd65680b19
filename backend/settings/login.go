package settings

import (
	"studio-sidecar/backend/problem"
	"studio-sidecar/platform/loginitem"
)

// readLoginItem takes the system's word, because the person can change the item there too. The caller holds mu.
func (s *Service) readLoginItem() {
	s.current.StartAtLogin = s.Login != nil && s.Login.Enabled()
}

func (s *Service) writeLoginItem(start bool) error {
	write := loginitem.Disable
	if start {
		write = s.Login.Enable
	}
	if err := write(); err != nil {
		return problem.New("login_item_failed", "Starting at login cannot be changed: %v.", err).
			WithFix("Change it in the system's list of startup apps instead.")
	}
	return nil
}
