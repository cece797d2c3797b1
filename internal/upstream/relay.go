package upstream

import (
	"bytes"
	"io"
	"strings"
	"sync"
)

// A relay passes the child's stderr on in whole lines, so that runshim's own do
// not land inside them. Terraform finds logs and panics there.
type relay struct {
	out io.Writer

	mu      sync.Mutex
	partial []byte
	first   []byte
}

const (
	longestLine = 1 << 20
	remembered  = 2 << 10
)

func (r *relay) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.first = append(r.first, p[:min(len(p), remembered-len(r.first))]...)
	r.partial = append(r.partial, p...)
	if bytes.HasSuffix(p, []byte("\n")) || len(r.partial) > longestLine {
		// The child must not block because nobody listens any more.
		_, _ = r.out.Write(r.partial)
		r.partial = r.partial[:0]
	}
	return len(p), nil
}

// lastWords quotes what a child printed that never got as far as a call.
func (r *relay) lastWords() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if text := strings.TrimSpace(string(r.first)); text != "" {
		return "\n\nIt printed:\n" + strings.ToValidUTF8(text, "")
	}
	return ""
}
