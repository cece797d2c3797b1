package job

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"
)

// An Activity is what a progress counts.
type Activity struct {
	Title string
	// Logged asks for a line for each root module where there is no terminal.
	Logged bool
}

// A progress counts finished jobs, on a terminal in one line that it overwrites.
type progress struct {
	Activity
	out        io.Writer
	isTerminal bool
	total      int

	mu   sync.Mutex
	done int
}

func startProgress(cmd *cobra.Command, doing Activity, total int) *progress {
	file, isFile := cmd.ErrOrStderr().(*os.File)
	p := &progress{Activity: doing, out: cmd.ErrOrStderr(), isTerminal: isFile && isatty.IsTerminal(file.Fd()), total: total}
	if p.isTerminal {
		p.draw()
	}
	return p
}

func (p *progress) advance(path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done++; p.isTerminal {
		p.draw()
	} else if p.Logged && p.total > 1 {
		_, _ = fmt.Fprintf(p.out, "%s (%s)\n", p.line(), path)
	}
}

func (p *progress) line() string { return fmt.Sprintf("%s: %d of %d", p.Title, p.done, p.total) }

// draw overwrites the line, with blanks once all jobs are done.
func (p *progress) draw() {
	line := p.line()
	if p.done == p.total {
		line = strings.Repeat(" ", len(line)) + "\r"
	}
	_, _ = io.WriteString(p.out, "\r"+line)
}
