package tray

// sections is the menu from the top, below its status line.
func (s *session) sections() []section {
	return []section{
		s.approvalsSection(),
		s.clientsSection(),
		s.doctorSection(),
		s.studiosSection(),
		s.assetsSection(),
		s.historySection(),
		s.controlsSection(),
		s.quitSection(),
	}
}
