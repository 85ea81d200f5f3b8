package app

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestEveryFormOfOriginGivesItsHostAndRepository(t *testing.T) {
	for _, origin := range []string{
		"https://git.example.com/acme/widget.js", "https://user:secret@git.example.com:8443/acme/widget.js.git/",
		"git@git.example.com:acme/widget.js.git", "ssh://git@git.example.com:22/acme/widget.js.git", "git.example.com:acme/widget.js",
	} {
		assert.DeepEqual(t, remoteURL.FindStringSubmatch(origin), []string{origin, "git.example.com", "acme/widget.js"})
	}
}
