// Package environ reads an environment that is held as a value, so that runs in one process can each have their own.
package environ

import (
	"slices"
	"strings"
)

// Get returns a variable of env, which is in the form of os.Environ, or "". The last entry counts, as for os/exec.
func Get(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}
