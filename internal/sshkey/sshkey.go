// Package sshkey signs commits with an SSH key, as git does with gpg.format=ssh. The key stays in the process.
package sshkey

import (
	"errors"
	"strings"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
)

const namespace = "git"

// A Key is a private key. Printing it shows nothing of the secret.
type Key struct {
	signer func() ssh.Signer
}

// Lines returns the lines of a key's text without their indentation: what is parsed, and what a log must mask.
func Lines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Parse reads a private key in OpenSSH's or PEM form. Its errors hold nothing of the text.
func Parse(text string) (Key, error) {
	signer, err := ssh.ParsePrivateKey([]byte(strings.Join(Lines(text), "\n")))
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		return Key{}, errors.New("it has a passphrase, and needs to be without one")
	}
	if err != nil {
		return Key{}, errors.New("it takes the whole text of an SSH private key, from its BEGIN line to its END line, " +
			"and not a path, a public key or a GPG key")
	}
	return Key{func() ssh.Signer { return signer }}, nil
}

// Sign returns the armored signature of a commit's text.
func (k Key) Sign(payload string) (string, error) {
	signature, err := sshsig.Sign(strings.NewReader(payload), k.signer(), sshsig.HashSHA512, namespace)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(string(sshsig.Armor(signature))), nil
}
