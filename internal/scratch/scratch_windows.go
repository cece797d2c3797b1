package scratch

// Windows does not reparent orphans, and runshim never becomes another program
// there, so the caller's own removal is the only one.

func startSweeper(string) error { return nil }

func awaitOrphaning(int) {}
