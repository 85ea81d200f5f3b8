package gitexec

import "context"

// OriginURL returns the URL of the remote "origin" in the user's clone at dir. It changes nothing there.
func OriginURL(ctx context.Context, dir string, env []string) (string, error) {
	program, err := findGit(ctx, env)
	if err != nil {
		return "", err
	}
	return capture(ctx, program, dir, env, "config", "--get", "remote.origin.url")
}

// GHToken returns the token that the GitHub CLI holds for a host.
func GHToken(ctx context.Context, env []string, host string) (string, error) {
	gh, err := findProgram(env, "gh")
	if err != nil {
		return "", err
	}
	return capture(ctx, gh, "", env, "auth", "token", "--hostname", host)
}
