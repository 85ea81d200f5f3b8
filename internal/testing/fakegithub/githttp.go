package fakegithub

import (
	"bufio"
	"bytes"
	"fmt"
	"net/http"
	"net/textproto"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const (
	uploadPack  = "git-upload-pack"
	receivePack = "git-receive-pack"
)

var gitPath = regexp.MustCompile(`^/([^/]+/[^/]+?)(?:\.git)?/(info/refs|` + uploadPack + `|` + receivePack + `)$`)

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
	case pushing && who.ReadOnly:
		return plainText(http.StatusForbidden, fmt.Sprintf("Permission to %s.git denied to %s.", name, who.Login))
	case endpoint == receivePack:
		return repo.receive(req, body)
	}
	res := repo.runBackend(req, endpoint, body)
	if endpoint == uploadPack {
		s.traffic.keepFetch(fetch{repo, res.body})
	}
	return res
}

func (r *Repo) receive(req *http.Request, body []byte) response {
	// Before a large push git probes with a lone flush packet, which must not
	// use up a refusal.
	if string(body) == "0000" {
		return r.runBackend(req, receivePack, body)
	}
	res := r.runBackend(req, receivePack, body, r.refusalEnv()...)
	defer r.server.lock()()
	r.reloadBranches()
	return res
}

// runBackend does CGI by hand, because net/http/cgi refuses chunked requests.
// The backend unzips a gzipped request itself.
func (r *Repo) runBackend(req *http.Request, endpoint string, body []byte, env ...string) response {
	out, err := r.runGit(body, append(env,
		"GIT_PROJECT_ROOT="+r.server.dir,
		"GIT_HTTP_EXPORT_ALL=1",
		"GIT_PROTOCOL="+req.Header.Get("Git-Protocol"),
		"REMOTE_USER=x-access-token", // enables pushes
		"REQUEST_METHOD="+req.Method,
		"PATH_INFO=/"+filepath.Base(r.Dir)+"/"+endpoint,
		"QUERY_STRING="+req.URL.RawQuery,
		"CONTENT_TYPE="+req.Header.Get("Content-Type"),
		"CONTENT_LENGTH="+strconv.Itoa(len(body)),
		"HTTP_CONTENT_ENCODING="+req.Header.Get("Content-Encoding"),
	), "http-backend")

	// A backend that fails has usually told the client why, in the protocol.
	head, content, answered := bytes.Cut(out, []byte("\r\n\r\n"))
	header, headerErr := textproto.NewReader(bufio.NewReader(strings.NewReader(string(head) + "\r\n\r\n"))).ReadMIMEHeader()
	if !answered || headerErr != nil {
		return plainText(http.StatusInternalServerError, fmt.Sprint("no answer from git http-backend: ", err))
	}
	res := response{http.StatusOK, http.Header(header), content}
	code, _, _ := strings.Cut(header.Get("Status"), " ")
	if status, err := strconv.Atoi(code); err == nil {
		res.status = status
		header.Del("Status")
	}
	return res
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
		return nil
	}
	if r.settings.PushRefusalTimes--; r.settings.PushRefusalTimes == 0 {
		r.settings.PushRefusal = ""
	}
	return []string{
		"PUSH_REFUSAL=" + text,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0=" + r.server.hooksDir(),
	}
}
