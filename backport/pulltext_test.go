package backport

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"gotest.tools/v3/assert"
)

func TestFittedTextKeepsTheLimitAndTheTemplatesOwnWords(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := func() string {
		return strings.Repeat([]string{"a", "é", "🙂", "{body}"}[random.IntN(4)], random.IntN(40))
	}
	for range 500 {
		v, limit := values{fieldTitle: text(), fieldBody: text(), fieldSubject: text(), fieldNumber: "12"}, 10+random.IntN(150)
		template := Template{"{title}{body}{subject}{body} #{number}"}

		got, cut := fit(template, v, limit)

		assert.Assert(t, utf8.ValidString(got) && utf8.RuneCountInString(got) <= limit && strings.HasSuffix(got, " #12"), "%q within %d", got, limit)
		assert.Equal(t, cut, got != template.fill(v.get))
	}
}
