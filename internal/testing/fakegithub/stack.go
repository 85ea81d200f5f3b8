package fakegithub

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/google/go-github/v62/github"
)

// Stack is one of GitHub's native stacks.
type Stack struct {
	Members []*Pull // lowest first

	number int
	base   string
}

// StackMerge says how a whole stack is merged.
type StackMerge struct {
	Method MergeMethod // default: Squash
	// Retarget gives every member the stack's base, and so the commits of those below it. Whether
	// GitHub does so is not known.
	Retarget bool
}

// OpenStack opens a pull request for each spec, based on the one before it.
func (r *Repo) OpenStack(specs ...PullSpec) *Stack {
	s := &Stack{base: cmp.Or(specs[0].Base, r.DefaultBranch)}
	base := s.base
	for _, spec := range specs {
		spec.Base = base
		member := r.Open(spec)
		s.Members, base = append(s.Members, member), member.Snapshot().Head
	}
	defer r.server.lock()()
	r.stacks = append(r.stacks, s)
	s.number = len(r.stacks)
	for _, member := range s.Members {
		member.stack = s
	}
	return s
}

// Merge lands all members. A merge commit lands them together: each names it as its own, but it is
// linked to the lowest alone.
func (s *Stack) Merge(how StackMerge) {
	server, top := s.Members[0].Repo.server, s.Members[len(s.Members)-1]
	unlock := server.lock()
	var opened []Pull
	for _, p := range s.Members {
		opened = append(opened, *p)
		p.base = s.base
	}
	unlock()

	for _, p := range s.Members {
		if p == top || how.Method != MergeCommit {
			p.Merge(MergeOptions{Method: how.Method, KeepBranch: true})
		}
	}

	defer server.lock()()
	landed := top.landed
	var commits []string
	for i, p := range s.Members {
		if how.Method == MergeCommit {
			if p != top {
				p.recordMerge(landed, top.mergedBy, top.mergedAt)
			}
			if i > 0 {
				p.landed = nil
			}
		}
		commits = slices.Concat(commits, opened[i].commits)
		p.base, p.commits = opened[i].base, opened[i].commits
		if how.Retarget {
			p.base, p.baseSHA, p.commits = s.base, opened[0].baseSHA, commits
		}
	}
}

// stackPlace is the field "stack" of a pull request.
type stackPlace struct {
	Number   int                      `json:"number"`
	Position int                      `json:"position"`
	Size     int                      `json:"size"`
	Base     github.PullRequestBranch `json:"base"`
}

func (p *Pull) stackPlace() *stackPlace {
	s := p.stack
	if s == nil {
		return nil
	}
	return &stackPlace{s.number, slices.Index(s.Members, p) + 1, len(s.Members), github.PullRequestBranch{Ref: new(s.base)}}
}

// getStack errs on the mean side: it gives few of each member's fields.
func getStack(c *call) response {
	number, err := strconv.Atoi(c.args[0])
	if err != nil || number < 1 || number > len(c.repo.stacks) {
		return notFound()
	}
	return reply(http.StatusOK, struct {
		Number int                   `json:"number"`
		Pulls  []*github.PullRequest `json:"pull_requests"`
	}{number, mapSlice(c.repo.stacks[number-1].Members, func(p *Pull) *github.PullRequest {
		all := p.listPayload()
		head := &github.PullRequestBranch{Ref: all.Head.Ref, SHA: all.Head.SHA}
		return &github.PullRequest{Number: all.Number, State: all.State, MergedAt: all.MergedAt, Head: head}
	})})
}
