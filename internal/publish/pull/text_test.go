package pull

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/template"
)

func TestFittedTextKeepsTheLimitAndTheTemplatesOwnWords(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := func() string {
		return strings.Repeat([]string{"a", "é", "🙂", "{body}"}[random.IntN(4)], random.IntN(40))
	}
	for range 500 {
		v, limit := template.Values{template.Title: text(), template.Body: text(), template.Subject: text(), template.Number: "12"}, 10+random.IntN(150)
		body, err := template.ParseText("{title}{body}{subject}{body} #{number}")
		assert.NilError(t, err)

		got, cut := fit(body, v, limit)

		assert.Assert(t, utf8.ValidString(got) && utf8.RuneCountInString(got) <= limit && strings.HasSuffix(got, " #12"), "%q within %d", got, limit)
		assert.Equal(t, cut, got != template.Fill(body, v))
	}
}
