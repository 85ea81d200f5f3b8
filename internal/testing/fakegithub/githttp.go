package fakegithub

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

const (
	infoRefs    = "info/refs"
	uploadPack  = "git-upload-pack"
	receivePack = "git-receive-pack"

	flushPacket = "0000"
	version2    = "version=2"
)

var gitPath = regexp.MustCompile(
	`^/([^/]+/[^/]+?)(?:\.git)?/(` + infoRefs + `|` + uploadPack + `|` + receivePack + `)$`,
)

// serveGit holds the lock only before and after the transfer.
func (s *Server) serveGit(req *http.Request, body []byte) response {
	match := gitPath.FindStringSubmatch(req.URL.EscapedPath())
	name, endpoint := match[1], match[2]
	user, token, _ := req.BasicAuth()
	s.mu.Lock()
	who, known := s.tokens[token]
	s.mu.Unlock()
	repo, settings := s.lookUp(name, "")

	switch pushing := endpoint == receivePack || req.URL.Query().Get("service") == receivePack; {
	case len(req.Header.Values("Authorization")) > 1:
		return plainText(http.StatusBadRequest, `Duplicate header: "Authorization"`)
	case !known || user != "x-access-token":
		return plainText(http.StatusUnauthorized, "Invalid username or token.").with("WWW-Authenticate", `Basic realm="GitHub"`)
	case repo == nil:
		return plainText(http.StatusNotFound, "Repository not found.")
	case settings.movedFrom(name):
		location := fmt.Sprintf("%s/%s.git/%s?%s", s.URL, settings.MovedTo, endpoint, req.URL.RawQuery)
		return plainText(http.StatusMovedPermanently, "Moved Permanently").with("Location", location)
	case pushing && (who.ReadOnly || repo.shutsOut(who)):
		return plainText(http.StatusForbidden, fmt.Sprintf("Permission to %s.git denied to %s.", name, who.Login))
	case endpoint == infoRefs:
		return repo.advertise(req)
	case endpoint == receivePack:
		return repo.receive(who, req, body)
	}
	res := repo.transfer(req, uploadPack, body)
	if res.status == http.StatusOK {
		s.traffic.keepFetch(fetch{repo, res.body})
	}
	return res
}

func (r *Repo) receive(who Identity, req *http.Request, body []byte) response {
	// Before a large push git probes with a lone flush packet, which must not
	// use up a refusal.
	if string(body) == flushPacket {
		return r.transfer(req, receivePack, body)
	}
	res := r.transfer(req, receivePack, body, r.refusalEnv()...)
	defer r.server.lock()()
	r.reloadBranches(who.Login)
	return res
}

// advertise answers the first request of a fetch or a push. Like GitHub, it
// does not speak the dumb protocol.
func (r *Repo) advertise(req *http.Request) response {
	service, protocol := req.URL.Query().Get("service"), req.Header.Get("Git-Protocol")
	if service != uploadPack && service != receivePack {
		return plainText(http.StatusForbidden, "Please upgrade your git client.")
	}
	if service == uploadPack && protocol == version2 {
		return gitAnswer(service+"-advertisement", r.capabilities())
	}
	refs, _ := r.runService(service, nil, []string{"GIT_PROTOCOL=" + protocol}, "--advertise-refs")
	title := "# service=" + service + "\n"
	return gitAnswer(service+"-advertisement", fmt.Appendf(nil, "%04x%s%s%s", 4+len(title), title, flushPacket, refs))
}

// capabilitiesByConfig is shared by all servers.
var capabilitiesByConfig sync.Map

// capabilities returns the advertisement of protocol version 2. It names no
// refs, so it is the same for all repositories with the same configuration.
func (r *Repo) capabilities() []byte {
	config, err := os.ReadFile(filepath.Join(r.Dir, "config"))
	must(err)
	if known, ok := capabilitiesByConfig.Load(string(config)); ok {
		return known.([]byte)
	}
	out, err := r.runService(uploadPack, nil, []string{"GIT_PROTOCOL=" + version2}, "--advertise-refs")
	if err == nil {
		capabilitiesByConfig.Store(string(config), out)
	}
	return out
}

// transfer answers the POST of a fetch or a push.
func (r *Repo) transfer(req *http.Request, service string, body []byte, env ...string) response {
	if req.Method != http.MethodPost {
		return plainText(http.StatusMethodNotAllowed, "Method Not Allowed")
	}
	if req.Header.Get("Content-Type") != "application/x-"+service+"-request" {
		return plainText(http.StatusUnsupportedMediaType, "Unsupported Media Type")
	}
	if req.Header.Get("Content-Encoding") == "gzip" {
		var err error
		if body, err = gunzip(body); err != nil {
			return plainText(http.StatusBadRequest, err.Error())
		}
	}
	// A service that fails tells the client why in its output, if at all.
	out, _ := r.runService(service, body, append(env, "GIT_PROTOCOL="+req.Header.Get("Git-Protocol")))
	return gitAnswer(service+"-result", out)
}

// runService runs what git http-backend would, and saves its two processes.
func (r *Repo) runService(service string, stdin []byte, env []string, options ...string) ([]byte, error) {
	args := append([]string{strings.TrimPrefix(service, "git-"), "--stateless-rpc"}, options...)
	return r.runGit(stdin, env, append(args, ".")...)
}

func gitAnswer(kind string, body []byte) response {
	header := http.Header{"Content-Type": {"application/x-" + kind}, "Cache-Control": {"no-cache"}}
	return response{http.StatusOK, header, body}
}

func gunzip(zipped []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

const refusingHook = `#!/bin/sh
cat >/dev/null
printf '%s\n' "$PUSH_REFUSAL" >&2
exit 1
`

func (s *Server) hooksDir() string { return filepath.Join(s.dir, "refusing-hooks") }

func (s *Server) installRefusingHook() {
	must(os.Mkdir(s.hooksDir(), 0o755))
	must(os.WriteFile(filepath.Join(s.hooksDir(), "pre-receive"), []byte(refusingHook), 0o755))
}

// refusalEnv switches the hook on for one push, if that push is to be refused.
// It takes the lock itself.
func (r *Repo) refusalEnv() []string {
	defer r.server.lock()()
	text := r.settings.PushRefusal
	if text == "" {
		return r.signatureEnv()
	}
	if r.settings.PushRefusalTimes--; r.settings.PushRefusalTimes == 0 {
		r.settings.PushRefusal = ""
	}
	return []string{
		"PUSH_REFUSAL=" + text,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0=" + r.server.hooksDir(),
	}
}
