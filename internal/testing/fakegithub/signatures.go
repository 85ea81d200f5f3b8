package fakegithub

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-github/v62/github"
)

// Signatures is a repository's rule on signed commits. A signature is not checked: it counts if it is
// there, and the committer is GitHub or has a key.
type Signatures struct {
	RequiredOn string   // the branches, as a name that may end in "*"; "" is none
	Classic    bool     // it is branch protection, which the list of rules does not show
	KeyHolders []string // the addresses that have a signing key
}

func (s Signatures) cover(branch string) bool {
	prefix, open := strings.CutSuffix(s.RequiredOn, "*")
	return branch == prefix || open && strings.HasPrefix(branch, prefix)
}

func (s Signatures) signers() []string { return append([]string{webFlow.Email}, s.KeyHolders...) }

// Verified reports whether GitHub would show a commit as verified.
func (r *Repo) Verified(sha string) bool {
	defer r.server.lock()()
	return r.verification(sha).GetVerified()
}

func (r *Repo) verification(sha string) *github.SignatureVerification {
	headers, _, _ := strings.Cut(r.mustGit("cat-file", "commit", sha), "\n\n")
	reason := "valid"
	if !strings.Contains(headers, "\ngpgsig ") {
		reason = "unsigned"
	} else if !slices.Contains(r.settings.Signatures.signers(), r.commitsNamed(sha)[0].Committer.Email) {
		reason = "unknown_key"
	}
	return &github.SignatureVerification{Verified: new(reason == "valid"), Reason: &reason}
}

func listRules(c *call) response {
	type rule struct {
		Type string `json:"type"`
	}
	rules := []rule{{"copilot_code_review"}} // go-github cannot decode this one
	if s := c.repo.settings.Signatures; s.cover(c.args[0]) && !s.Classic {
		rules = append(rules, rule{"required_signatures"})
	}
	return reply(http.StatusOK, rules)
}

func getGitCommit(c *call) response {
	if _, err := c.repo.tryGit("cat-file", "-e", c.args[0]); err != nil {
		return notFound()
	}
	return reply(http.StatusOK, github.Commit{SHA: &c.args[0], Verification: c.repo.verification(c.args[0])})
}

// createGitCommit signs for an app that names nobody, and gives a person an unsigned commit without an error.
func createGitCommit(c *call) response {
	in, ok := decode[struct {
		Message, Tree     string
		Parents           []string
		Author, Committer any
	}](c)
	if !ok {
		return badJSON()
	}
	for _, object := range append([]string{in.Tree}, in.Parents...) {
		if _, err := c.repo.tryGit("cat-file", "-e", object); err != nil {
			return refuse(http.StatusUnprocessableEntity, "Tree or parent SHA does not exist")
		}
	}
	author := Person{c.who.Login, c.who.Login + "@users.noreply.github.com"}
	committer, signature := author, ""
	if isBot(c.who.Login) && in.Author == nil && in.Committer == nil {
		committer, signature = webFlow, "gpgsig -----BEGIN PGP SIGNATURE-----\n \n fake\n -----END PGP SIGNATURE-----\n"
	}
	raw := fmt.Appendf(nil, "tree %s\n", in.Tree)
	for _, parent := range in.Parents {
		raw = fmt.Appendf(raw, "parent %s\n", parent)
	}
	now := c.repo.server.tick().Unix()
	raw = fmt.Appendf(raw, "author %s <%s> %d +0000\ncommitter %s <%s> %d +0000\n%s\n%s", author.Name, author.Email, now,
		committer.Name, committer.Email, now, signature, strings.TrimSpace(in.Message))
	out, err := c.repo.runGit(raw, nil, "hash-object", "-t", "commit", "-w", "--stdin")
	must(err)
	sha := strings.TrimSpace(string(out))
	return reply(http.StatusCreated, github.Commit{SHA: &sha, Verification: c.repo.verification(sha)})
}

// signatureHook judges a new branch by the commits that are on no other, and an update by its whole range.
const signatureHook = `#!/bin/sh
case $3 in *[!0]*) ;; *) exit 0 ;; esac
case $1 in refs/heads/$REQUIRED_ON) ;; *) exit 0 ;; esac
case $2 in *[!0]*) known=$2 ;; *) known=--branches ;; esac
for commit in $(git rev-list "$3" --not "$known"); do
	git cat-file commit "$commit" | grep -q '^gpgsig ' &&
		printf '%s\n' "$SIGNERS" | grep -qxF "$(git log -1 --format=%ce "$commit")" && continue
	echo "error: GH013: Repository rule violations found for $1. - Commits must have verified signatures. $commit" >&2
	exit 1
done
`

func (s *Server) signatureHooksDir() string { return filepath.Join(s.dir, "signature-hooks") }

func (s *Server) installSignatureHook() {
	must(os.Mkdir(s.signatureHooksDir(), 0o755))
	must(os.WriteFile(filepath.Join(s.signatureHooksDir(), "update"), []byte(signatureHook), 0o755))
}

// signatureEnv switches the hook on if there is a rule.
func (r *Repo) signatureEnv() []string {
	s := r.settings.Signatures
	if s.RequiredOn == "" {
		return nil
	}
	return []string{
		"REQUIRED_ON=" + s.RequiredOn, "SIGNERS=" + strings.Join(s.signers(), "\n"),
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0=" + r.server.signatureHooksDir(),
	}
}
