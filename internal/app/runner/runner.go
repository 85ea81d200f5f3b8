// Package runner speaks the protocol of the Actions runner: outputs, the job summary, masks, groups
// and annotations. It is kept small and apart so that github.com/sethvargo/go-githubactions, which
// this project cannot depend on yet, can replace it in one commit.
package runner

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// A Runner is the runner of one step.
type Runner struct {
	Log io.Writer
	// The files named by GITHUB_OUTPUT and GITHUB_STEP_SUMMARY. Nothing is written to an empty path.
	OutputPath, SummaryPath string
}

// The runner obeys "##[" anywhere in a line, and "::" at the start of one.
var (
	commandEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	lineEscaper    = strings.NewReplacer("\r", " ", "\n", " ", "##[", "## [")
)

// Info logs one line, which the runner will not take for a command.
func (r Runner) Info(message string) {
	line := lineEscaper.Replace(message)
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = "> " + line
	}
	_, _ = fmt.Fprintln(r.Log, line)
}

// Notice logs a message and shows it on the run's page.
func (r Runner) Notice(message string) { r.command("notice", message) }

// Warning is Notice for something that went wrong without failing the run.
func (r Runner) Warning(message string) { r.command("warning", message) }

// Error is Notice for what fails the run.
func (r Runner) Error(message string) { r.command("error", message) }

// Mask hides a secret in all later output.
func (r Runner) Mask(secret string) { r.command("add-mask", secret) }

// Group folds the log from here until end is called.
func (r Runner) Group(title string) (end func()) {
	r.command("group", title)
	return func() { r.command("endgroup", "") }
}

func (r Runner) command(name, data string) {
	_, _ = fmt.Fprintf(r.Log, "::%s::%s\n", name, commandEscaper.Replace(data))
}

// SetOutput sets an output of the step. No value can end the random delimiter early.
func (r Runner) SetOutput(name, value string) error {
	delimiter := rand.Text()
	return appendTo(r.OutputPath, fmt.Sprintf("%s<<%s\n%s\n%[2]s\n", name, delimiter, value))
}

// AddSummary adds Markdown to the job summary.
func (r Runner) AddSummary(markdown string) error {
	return appendTo(r.SummaryPath, markdown)
}

func appendTo(path, text string) error {
	if path == "" || text == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
