package inputs

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/internal/ask/slash"
	"github.com/org/backport-action/internal/markdown"
)

const maxPulls = 100

// pullList is checked by numbers, which knows the repository.
type pullList []string

func (l *pullList) EnvDecode(text string) error {
	if *l = slash.Words(text); len(*l) == 0 {
		return errors.New("it takes one or more of 123, #123 or a pull request's URL")
	}
	return nil
}

func (l pullList) numbers(serverURL string, repo backport.Repo) ([]int, error) {
	_, server, _ := strings.Cut(serverURL, "://")
	name := regexp.QuoteMeta(repo.String())
	form, err := regexp.Compile(fmt.Sprintf(`(?i)^(?:#?(\d+)|%s#(\d+)|(?:https?://)?(?:www\.)?%s/%[1]s/pull/(\d+)(?:[/?#].*)?)$`, name, regexp.QuoteMeta(server)))
	if err != nil {
		return nil, err
	}
	var numbers []int
	for _, word := range l {
		number, err := strconv.ParseInt(form.ReplaceAllString(word, "$1$2$3"), 10, 32)
		if !form.MatchString(word) || err != nil || number == 0 {
			return nil, fmt.Errorf("%s is not a pull request of %s. Give 123, #123 or %s/%[2]s/pull/123", markdown.Code(word), repo, serverURL)
		}
		if !slices.Contains(numbers, int(number)) {
			numbers = append(numbers, int(number))
		}
		if len(numbers) > maxPulls {
			return nil, fmt.Errorf("it has over %d pull requests. Ask for fewer at a time", maxPulls)
		}
	}
	return numbers, nil
}
