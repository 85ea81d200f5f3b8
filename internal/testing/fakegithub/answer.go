package fakegithub

import "github.com/google/go-github/v62/github"

// These add to the API's answers what go-github's types cannot hold.

type repoAnswer struct {
	*github.Repository
	CustomProperties map[string][]string `json:"custom_properties,omitempty"`
}

type branchAnswer struct {
	*github.PullRequestBranch
	Repo *repoAnswer `json:"repo"`
}

type pullAnswer struct {
	*github.PullRequest
	Base  branchAnswer `json:"base"`
	Head  branchAnswer `json:"head"`
	Stack *stackPlace  `json:"stack"`
}

func (r *Repo) answer(payload *github.Repository) *repoAnswer {
	if payload == nil {
		return nil
	}
	answer := &repoAnswer{Repository: payload}
	if r.settings.MultiSelectProperty {
		answer.CustomProperties = map[string][]string{"teams": {"core", "release"}}
	}
	return answer
}

func (p *Pull) answer(payload *github.PullRequest) pullAnswer {
	branch := func(b *github.PullRequestBranch) branchAnswer { return branchAnswer{b, p.Repo.answer(b.Repo)} }
	return pullAnswer{payload, branch(payload.Base), branch(payload.Head), p.stackPlace()}
}

func (p *Pull) listAnswer() pullAnswer { return p.answer(p.listPayload()) }
