package inputs

import (
	"errors"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/sshkey"
)

type signMode backport.SignMode

func (m *signMode) EnvDecode(text string) error {
	var always boolean
	switch {
	case oneOf(text, "auto"):
		*m = signMode(backport.SignAuto)
	case always.EnvDecode(text) != nil:
		return errors.New("it takes auto, true or false")
	case bool(always):
		*m = signMode(backport.SignAlways)
	default:
		*m = signMode(backport.SignNever)
	}
	return nil
}

type signingKey struct {
	key sshkey.Key
}

func (k *signingKey) EnvDecode(text string) (err error) {
	k.key, err = sshkey.Parse(text)
	return err
}
