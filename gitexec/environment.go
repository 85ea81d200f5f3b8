package gitexec

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/environ"
	"github.com/org/backport-action/internal/git"
)

// A setting is one line of git configuration. All of it travels in the environment, so the token
// is in no file and no argument list.
type setting struct {
	key, value string
}

var (
	noUserConfig = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}

	inheritedVariables = []string{
		"PATH", "TMPDIR", "SYSTEMROOT", "GIT_EXEC_PATH", "LD_LIBRARY_PATH",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "GIT_HTTP_PROXY_AUTHMETHOD", "GIT_PROXY_SSL_CAINFO",
		"GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE",
	}
	inheritedSettings = []string{
		"http.proxy", "http.proxyauthmethod", "http.proxysslcainfo",
		"http.sslcainfo", "http.sslcapath", "http.sslbackend",
	}
)

// Secrets returns the forms in which a token is sent, for masking. An empty token has none.
func Secrets(token string) []string {
	if token == "" {
		return nil
	}
	return []string{token, basicCredentials(token)}
}

func basicCredentials(token string) string {
	return base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
}

func (r *Repository) ownSettings() []setting {
	return []setting{
		{"http." + r.options.ServerURL + "/.extraHeader", "Authorization: Basic " + basicCredentials(r.options.Token)},
		{"http.followRedirects", "false"}, // the header would follow them
		{"protocol.version", "2"},         // fetching by hash needs it
		{"core.hooksPath", os.DevNull},
		{"core.fsync", "none"},
		{"core.deltaBaseCacheLimit", "32m"},
		{"pack.threads", "1"}, // on packs of small trees, more threads only wait for each other
		{"fetch.recurseSubmodules", "no"},
		{"maintenance.auto", "false"},
		{"gc.auto", "0"},
	}
}

// networkSettings reads the proxy and CA settings, and nothing else, from the user's configuration.
func (r *Repository) networkSettings(ctx context.Context) []setting {
	// GIT_DIR keeps git from finding the clone that the temporary folder may be in.
	env := append(slices.Clone(r.options.Env), "GIT_DIR="+r.gitDir())
	// It fails if there are no such settings.
	out, _ := capture(ctx, r.program, r.dir, env, "config", "--null", "--get-urlmatch", "http", r.options.ServerURL)
	var settings []setting
	// The API client trusts this file, and not every build of git reads it. Git's own setting comes later, and wins.
	if file := environ.Get(r.options.Env, "SSL_CERT_FILE"); file != "" {
		settings = append(settings, setting{"http.sslcainfo", file})
	}
	for entry := range strings.SplitSeq(out, "\x00") {
		if key, value, _ := strings.Cut(entry, "\n"); slices.Contains(inheritedSettings, key) {
			if rest, ok := strings.CutPrefix(value, "~/"); ok { // git's own HOME is not the user's
				value = environ.Get(r.options.Env, "HOME") + "/" + rest
			}
			settings = append(settings, setting{key, value})
		}
	}
	return settings
}

func (r *Repository) environment(c call) []string {
	env := slices.DeleteFunc(slices.Clone(r.options.Env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains(inheritedVariables, strings.ToUpper(name))
	})
	env = append(append(env, noUserConfig...),
		"HOME="+r.dir, "LC_ALL=C", "GIT_DIR="+r.gitDir(), "GIT_WORK_TREE="+c.workTree,
		"GIT_ATTR_NOSYSTEM=1",
		"GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=http:https", "GIT_LITERAL_PATHSPECS=1",
		"GIT_DEFAULT_HASH=sha1", "GIT_DEFAULT_REF_FORMAT=files")
	if c.usesNetwork() {
		env = append(env, traceVariables...)
	}

	settings := slices.Concat(r.config, c.config)
	// Git fetches what it misses from any promisor remote, so a call gets only those that it may use.
	for _, repo := range c.promisors {
		remote := "remote." + r.remoteName(repo)
		settings = append(settings, setting{remote + ".url", r.url(repo)},
			setting{remote + ".promisor", "true"}, setting{remote + ".partialCloneFilter", "blob:none"})
	}
	for i, s := range settings {
		env = append(env,
			fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key),
			fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(settings)))
}

func (r *Repository) url(repo git.Repo) string {
	return r.options.ServerURL + "/" + repo.String() + ".git"
}

func (r *Repository) remoteName(repo git.Repo) string {
	if !slices.Contains(r.remotes, repo) {
		r.remotes = append(r.remotes, repo)
	}
	return fmt.Sprintf("remote%d", slices.Index(r.remotes, repo))
}
