package release

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/followup"
	"github.com/org/backport-action/internal/change/presence"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A mention is an original's word that it reverts or fixes something, which has either a hash or a number.
type mention struct {
	by      *change
	hash    string
	number  int
	reverts bool
}

// mentionsBy reads a change's commits and its description.
func mentionsBy(c *change) []mention {
	texts := slices.Clone(c.Brought)
	if followup.MayLink(c.Pull) {
		texts = append(texts, followup.Description(c.Pull))
	}
	var mentions []mention
	for _, text := range texts {
		reverted, _ := presence.Reverted(text, c.Pull.Repo)
		for _, hash := range reverted.Hashes {
			mentions = append(mentions, mention{by: c, hash: hash, reverts: true})
		}
		for _, ref := range reverted.Pulls {
			if ref.In(c.Pull.Repo) {
				mentions = append(mentions, mention{by: c, number: ref.Number, reverts: true})
			}
		}
		for _, hash := range followup.Fixed(text).Hashes {
			mentions = append(mentions, mention{by: c, hash: hash})
		}
	}
	return mentions
}

// A directory finds the change that a message names.
type directory struct {
	byNumber map[int]*change
	byCommit map[git.Hash]*change
	hashes   []git.Hash // of the originals' commits, sorted
}

func directoryOf(originals []*change) directory {
	d := directory{byNumber: map[int]*change{}, byCommit: map[git.Hash]*change{}}
	// Of several that hold a commit, the first brought it.
	for _, c := range slices.Backward(originals) {
		d.byNumber[c.Pull.Number] = c
		for _, commit := range c.Own {
			d.byCommit[commit.Hash] = c
		}
	}
	for _, c := range slices.Backward(originals) {
		for _, commit := range c.Brought {
			d.byCommit[commit.Hash] = c
		}
	}
	d.hashes = slices.Sorted(maps.Keys(d.byCommit))
	return d
}

// expand returns the commit of an original that starts with a prefix, or "".
func (d directory) expand(prefix string) git.Hash {
	if at, _ := slices.BinarySearch(d.hashes, git.Hash(prefix)); at < len(d.hashes) && strings.HasPrefix(string(d.hashes[at]), prefix) {
		return d.hashes[at]
	}
	return ""
}

// findLinks finds what each original reverts or fixes. That may be older than the targets, or have no pull request.
func (r *reading) findLinks(ctx context.Context) error {
	r.Progress("Looking for reverts and fixes")
	r.directory = directoryOf(r.originals)
	var mentions []mention
	for _, c := range r.originals {
		mentions = append(mentions, mentionsBy(c)...)
	}
	r.hashOlderPulls(ctx, mentions)
	var sought []string
	for _, m := range mentions {
		if m.hash != "" && r.directory.expand(m.hash) == "" {
			sought = append(sought, m.hash)
		}
	}
	if err := r.family.Seek(ctx, sought); err != nil {
		return cannotFetch(err)
	}
	for _, m := range mentions {
		l := link{earlier: r.directory.byNumber[m.number], reverts: m.reverts}
		if m.hash != "" {
			l.commit, l.earlier = r.changeAt(m.hash)
		}
		if l.earlier != nil && l.earlier != m.by {
			m.by.links = append(m.by.links, l)
		}
	}
	return nil
}

// hashOlderPulls gives a hash to each mention of a pull request that is not among the originals.
func (r *reading) hashOlderPulls(ctx context.Context, mentions []mention) {
	merges := map[int]git.Hash{}
	for _, commit := range r.family.Base.After("") {
		merges[forge.MergeNumber(commit.Subject())] = commit.Hash
	}
	for _, pull := range r.merged {
		merges[pull.Number] = pull.MergeCommit
	}
	exact := map[*change]bool{}
	for _, m := range mentions {
		exact[m.by] = exact[m.by] || m.reverts && m.hash != ""
	}
	lookups := 0
	for i, m := range mentions {
		if m.number == 0 || r.directory.byNumber[m.number] != nil {
			continue
		}
		if _, known := merges[m.number]; !known && !exact[m.by] && lookups < maxLookups {
			lookups++
			merges[m.number] = ""
			if pull, merged := r.calls.lookUp(ctx, r.home, m.number, r.base.Branch); merged {
				merges[m.number] = pull.MergeCommit
			}
		}
		mentions[i].hash = string(merges[m.number])
	}
}

// changeAt returns the commit that starts with a prefix, and its change, which is nil if there is no such commit.
func (r *reading) changeAt(prefix string) (git.Hash, *change) {
	hash := r.directory.expand(prefix)
	if hash == "" {
		hash = r.family.Expand(prefix)
	}
	if hash != "" && r.directory.byCommit[hash] == nil {
		commit, _ := r.Git.Commit(hash)
		named := r.newChange(r.family.Base.ArrivalOf(commit))
		r.directory.byCommit[hash], r.others = named, append(r.others, named)
	}
	return hash, r.directory.byCommit[hash]
}
