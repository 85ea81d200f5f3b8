package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"

	"golang.org/x/term"

	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/report/release/show"
)

// screenOf tells what a stream can show. Only a terminal gets escape sequences.
func screenOf(host serve.Host, stream io.Writer) show.Screen {
	columns, _ := strconv.Atoi(host.Getenv("COLUMNS"))
	file, isFile := stream.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return show.Screen{Width: max(columns, 0)}
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	capable := host.Getenv("TERM") != "dumb"
	styled := capable && host.Getenv("NO_COLOR") == ""
	return show.Screen{Width: cmp.Or(width, max(columns, 0), 80), Colour: styled, Hyperlinks: styled}
}

// A progressLine is a log that also shows progress: on a terminal in one line, which each message replaces,
// and elsewhere in a line for each stage.
type progressLine struct {
	serve.Log
	stream io.Writer
	width  int // 0 unless the stream is a terminal
	stages func(doing string)

	mu    sync.Mutex
	shown int // the length of the line
}

func newProgressLine(host serve.Host, log serve.Log) *progressLine {
	p := &progressLine{Log: log, stream: host.Stderr, stages: serve.Stages(log)}
	if file, isFile := host.Stderr.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		p.width = screenOf(host, file).Width
	}
	return p
}

func (p *progressLine) show(doing string) {
	if p.width == 0 {
		p.stages(doing)
		return
	}
	p.replace(markdown.Shorten(markdown.Printable(doing)+"…", p.width-1))
}

func (p *progressLine) clear() { p.replace("") }

// replace writes over the last line with spaces, which any terminal understands.
func (p *progressLine) replace(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown > 0 || line != "" {
		_, _ = fmt.Fprintf(p.stream, "\r%*s\r%s", p.shown, "", line)
	}
	p.shown = len([]rune(line))
}

func (p *progressLine) Warning(message string) {
	p.clear()
	p.Log.Warning(message)
}

func (p *progressLine) Error(message string) {
	p.clear()
	p.Log.Error(message)
}
