package git

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestASubjectIsTheFirstLineWithText(t *testing.T) {
	for _, message := range []string{"Fix it", "Fix it\nand more", "\r\n\n Fix it \r\n\r\nWhy"} {
		assert.Equal(t, Commit{Message: message}.Subject(), "Fix it")
	}
}

func TestAShortHashHasAtMostTwelveDigits(t *testing.T) {
	assert.Equal(t, Hash("0123456789abcdef").Short(), "0123456789ab")
	assert.Equal(t, Hash("").Short(), "")
}
