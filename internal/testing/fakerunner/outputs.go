package fakerunner

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// Result is one entry of the results output.
type Result struct {
	PR                  int      `json:"pr"`
	Commit              string   `json:"commit"`
	PrerequisiteCommits []string `json:"prerequisite_commits"`
	Target              string   `json:"target"`
	Status              string   `json:"status"`
	Number              int      `json:"number"`
	URL                 string   `json:"url"`
	Branch              string   `json:"branch"`
	Conflicts           []string `json:"conflicts"`
	Resolvable          bool     `json:"resolvable"`
	Resolved            []string `json:"resolved"`
	Prerequisites       []int    `json:"prerequisites"`
	Same                *bool    `json:"same"`
	Reason              string   `json:"reason"`
}

// Outputs parses GITHUB_OUTPUT. Whatever the runner would reject is an error.
func (j *Job) Outputs() (map[string]string, error) {
	text, err := os.ReadFile(j.outputFile)
	if err != nil {
		return nil, err
	}
	return parseOutputs(string(text))
}

// Results decodes the results output. It must be set, be one JSON array, and
// have no keys but Result's.
func (j *Job) Results() ([]Result, error) {
	outputs, err := j.Outputs()
	if err != nil {
		return nil, err
	}
	text, ok := outputs["results"]
	if !ok {
		return nil, errors.New("output results is not set")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	var results []Result
	if err := decoder.Decode(&results); err != nil {
		return nil, fmt.Errorf("decode results %q: %w", text, err)
	}
	if _, err := decoder.Token(); results == nil || !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("results %q is not one JSON array", text)
	}
	return results, nil
}

func parseOutputs(text string) (map[string]string, error) {
	outputs := map[string]string{}
	for lines := strings.Split(text, "\n"); len(lines) > 0; {
		line := lines[0]
		lines = lines[1:]
		if line == "" {
			continue
		}
		// Of "=" and "<<", the one that comes first decides the form.
		name, value, ok := strings.Cut(line, "=")
		if blockName, delimiter, isBlock := strings.Cut(line, "<<"); isBlock && len(blockName) < len(name) {
			end := slices.Index(lines, delimiter)
			if delimiter == "" || end < 0 {
				return nil, fmt.Errorf("output %q: delimiter %q is empty or never comes", blockName, delimiter)
			}
			name, value, ok = blockName, strings.Join(lines[:end], "\n"), true
			lines = lines[end+1:]
		}
		if !ok || name == "" {
			return nil, fmt.Errorf("invalid line in GITHUB_OUTPUT: %q", line)
		}
		outputs[name] = value
	}
	return outputs, nil
}
