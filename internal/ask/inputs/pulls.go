package inputs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/markdown"
	"github.com/org/backport-action/internal/typed"
)

const maxPulls = 100

// pullList is checked by numbers, which knows the repository.
type pullList []string

func (l *pullList) EnvDecode(text string) error {
	if *l = typed.Names(text); len(*l) == 0 {
		return errors.New("it takes one or more of 123, #123 or a pull request's URL")
	}
	return nil
}

func (l pullList) numbers(serverURL string, repo git.Repo) ([]int, error) {
	var numbers []int
	for _, word := range l {
		number, ok := forge.ParseNumber(word, serverURL, repo)
		if !ok {
			return nil, fmt.Errorf("%s is not a pull request of %s. Give 123, #123 or %s/%[2]s/pull/123",
				markdown.Code(word), repo, serverURL)
		}
		if !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
		if len(numbers) > maxPulls {
			return nil, fmt.Errorf("it has over %d pull requests. Ask for fewer at a time", maxPulls)
		}
	}
	return numbers, nil
}
