package sshkey

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
	"gotest.tools/v3/assert"
)

func TestEachKindOfKeySignsForGit(t *testing.T) {
	_, edwards, err := ed25519.GenerateKey(nil)
	assert.NilError(t, err)
	curve, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	assert.NilError(t, err)
	primes, err := rsa.GenerateKey(rand.Reader, 2048)
	assert.NilError(t, err)
	for algorithm, private := range map[string]crypto.Signer{
		ssh.KeyAlgoED25519: edwards, ssh.KeyAlgoECDSA256: curve, ssh.KeyAlgoRSASHA512: primes,
	} {
		block, err := ssh.MarshalPrivateKey(private, "")
		assert.NilError(t, err)
		key, err := Parse(strings.ReplaceAll(string(pem.EncodeToMemory(block)), "\n", "\r\n  "))
		assert.NilError(t, err)

		armored, err := key.Sign("tree 1111\n")

		assert.NilError(t, err)
		signature, err := sshsig.Unarmor([]byte(armored))
		assert.NilError(t, err)
		public, err := ssh.NewPublicKey(private.Public())
		assert.NilError(t, err)
		assert.NilError(t, sshsig.Verify(strings.NewReader("tree 1111\n"), signature, public, sshsig.HashSHA512, "git"))
		assert.Equal(t, signature.Signature.Format, algorithm)
	}
}

func TestAKeyWithAPassphraseIsNamedAsSuch(t *testing.T) {
	_, private, err := ed25519.GenerateKey(nil)
	assert.NilError(t, err)
	block, err := ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte("words"))
	assert.NilError(t, err)

	_, err = Parse(string(pem.EncodeToMemory(block)))

	assert.ErrorContains(t, err, "passphrase")
}
