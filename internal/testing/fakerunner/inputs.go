package fakerunner

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// FindActionFile returns the path of action.yml in the root of the module that
// holds the working directory.
func FindActionFile() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, "action.yml"), nil
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", errors.New("find action.yml: not inside a Go module")
		}
		dir = parent
	}
}

var tokenExpression = regexp.MustCompile(`\$\{\{\s*github\.token\s*\}\}`)

// inputEnv sets every declared input. As on the runner, a default applies only
// when the key is absent: an empty value wins over it.
func inputEnv(actionFile string, with map[string]string, token string) ([]string, error) {
	text, err := os.ReadFile(actionFile)
	if err != nil {
		return nil, err
	}
	var action struct {
		Inputs map[string]struct{ Default string }
	}
	if err := yaml.Unmarshal(text, &action); err != nil {
		return nil, fmt.Errorf("parse %s: %w", actionFile, err)
	}
	for _, name := range slices.Sorted(maps.Keys(with)) {
		if _, ok := action.Inputs[name]; !ok {
			return nil, fmt.Errorf("input %q is not declared in %s", name, actionFile)
		}
	}

	var env []string
	for _, name := range slices.Sorted(maps.Keys(action.Inputs)) {
		value, given := with[name]
		if !given {
			value = tokenExpression.ReplaceAllLiteralString(action.Inputs[name].Default, token)
			if strings.Contains(value, "${{") {
				return nil, fmt.Errorf("default of input %q: only ${{ github.token }} can be evaluated", name)
			}
		}
		env = append(env, "INPUT_"+strings.ToUpper(strings.ReplaceAll(name, " ", "_"))+"="+value)
	}
	return env, nil
}
