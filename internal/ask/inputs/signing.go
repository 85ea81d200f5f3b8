package inputs

import (
	"errors"

	"github.com/org/backport-action/internal/publish/sign"
	"github.com/org/backport-action/internal/sshkey"
)

type signMode sign.Mode

func (m *signMode) EnvDecode(text string) error {
	var always boolean
	switch {
	case oneOf(text, "auto"):
		*m = signMode(sign.Auto)
	case always.EnvDecode(text) != nil:
		return errors.New("it takes auto, true or false")
	case bool(always):
		*m = signMode(sign.Always)
	default:
		*m = signMode(sign.Never)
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
