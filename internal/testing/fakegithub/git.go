package fakegithub

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// Git runs any git command in the bare repository and returns its output
// without the final newline. Pull requests follow the branches that it moves.
func (r *Repo) Git(args ...string) string {
	defer r.server.lock()()
	date := gitDate(r.server.now)
	out, err := r.runGit(nil, []string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}, args...)
	must(err)
	r.reloadBranches(Maintainer)
	return strings.TrimSuffix(string(out), "\n")
}

// runGit is the package's one door to git. Its environment is built from
// nothing, so neither the user's nor the system's configuration counts. The
// output is returned even with an error.
func (r *Repo) runGit(stdin []byte, env []string, args ...string) ([]byte, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = r.Dir
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + r.server.dir,
		"LC_ALL=C",
		"GIT_DIR=" + r.Dir,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_ATTR_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=" + webFlow.Name,
		"GIT_AUTHOR_EMAIL=" + webFlow.Email,
		"GIT_COMMITTER_NAME=" + webFlow.Name,
		"GIT_COMMITTER_EMAIL=" + webFlow.Email,
	}, env...)
	if stdin != nil {
		cmd.Stdin = bytes.NewReader(stdin)
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, stderr.Bytes())
	}
	return out, nil
}

func (r *Repo) tryGit(args ...string) (string, error) {
	out, err := r.runGit(nil, nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

func (r *Repo) mustGit(args ...string) string {
	out, err := r.tryGit(args...)
	must(err)
	return out
}
