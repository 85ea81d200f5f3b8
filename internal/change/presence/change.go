package presence

import (
	"slices"
	"strings"

	"github.com/org/backport-action/internal/change/source"
	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A change is all by which a copy of an original can be known.
type change struct {
	landing source.Landing
	// refs has the original first, and then those that it is itself a backport of.
	refs     []forge.Ref
	subjects []string // without prefixes and numbers
	// merged stands for the whole change. It is unset where the merged commit is only the last of several.
	merged git.Commit
	// versions are the series of commits that each make up the change: those that landed, and the
	// pull request's own where it was squashed.
	versions []version

	partials    int  // how often its own texts speak of a partial pick
	isRevert    bool // then so are its copies
	looseRevert bool
	undoes      []string // the hashes that its own commits revert
}

// A version is a series of commits. Without steps it can be recognised, but not picked.
type version struct {
	parts []part
	steps source.Steps
}

// A part is one commit of a version.
type part struct {
	git.Commit
	// twins are other hashes of the same change: from before a rebase, or of what it is a copy of.
	twins []string
	// squashes are the hashes of several commits that it is a copy of.
	squashes []string
}

// sameAuthorship reports whether two commits have the author, date and subject that git cherry-pick keeps.
func sameAuthorship(a, b git.Commit) bool {
	return a.Author.Who != "" && a.Author.Who == b.Author.Who && a.Author.When.Equal(b.Author.When) &&
		a.Subject() == b.Subject()
}

// changeOf works with a Landing that has only its Pull. The graph may be nil.
func changeOf(l source.Landing, graph git.Graph) change {
	pull := l.Pull
	c := change{
		landing: l, subjects: []string{plainSubject(pull.Title)}, partials: countPartials(pull.Title + "\n" + pull.Body),
		isRevert: reversalOf(pull.Title, "", pull.Repo).any(), looseRevert: looseRevert.MatchString(pull.Title),
	}
	if len(l.Steps) <= 1 || len(l.After.Parents) > 1 {
		c.merged = l.After
		c.merged.Hash = pull.MergeCommit
		c.subjects = append(c.subjects, plainSubject(l.After.Subject()))
	}
	own := ownVersion(graph, pull)
	landed := version{steps: l.Steps}
	statements := readAll(l.Steps.Commits(), pull.Repo)
	for _, s := range statements {
		p := partOf(s, own)
		// A squash repeats the cherry-pick lines of some of its commits, and is more than those.
		if len(l.Steps) == 1 && pull.Commits > 1 && s.targets == 0 && !allCopies(own) {
			p.twins, p.squashes = nil, nil
		}
		landed.parts = append(landed.parts, p)
		c.partials += s.partials
		c.undoes = append(c.undoes, s.reverts.hashes...)
		c.isRevert, c.looseRevert = c.isRevert || s.reverts.any(), c.looseRevert || s.reverts.loose
	}
	c.refs = append([]forge.Ref{forge.RefTo(pull.Repo, pull.Number)}, backportedBy(statements)...)
	c.versions = []version{landed}
	if pull.Commits == 1 && len(landed.parts) == 1 {
		landed.parts[0].twins = append(landed.parts[0].twins, string(pull.Head.Tip))
	} else if len(l.Steps) == 1 && len(own.parts) > 0 {
		c.versions = append(c.versions, own)
	}
	return c
}

func partOf(landed statement, own version) part {
	p := part{Commit: landed.Commit}
	for _, before := range own.parts {
		// A squash may have the author, date and subject of its first commit, and is more than that.
		if sameAuthorship(landed.Commit, before.Commit) && landed.Message == before.Message {
			p.twins = append(p.twins, string(before.Hash))
		}
	}
	switch origins := landed.copies.hashes; {
	case landed.partials > 0:
	case len(origins) <= max(landed.targets, 1): // each is a copy of the one before
		p.twins = append(p.twins, origins...)
	default:
		p.squashes = origins
	}
	return p
}

// ownVersion returns the pull request's own commits, as far as they were fetched, without its merges.
func ownVersion(graph git.Graph, pull forge.Pull) version {
	var v version
	if graph == nil {
		return v
	}
	commit, fetched := graph.Commit(pull.Head.Tip)
	for range pull.Commits {
		if !fetched || len(commit.Parents) == 0 {
			return version{}
		}
		if len(commit.Parents) == 1 {
			v.parts = slices.Insert(v.parts, 0, partOf(read(commit, pull.Repo, false), version{}))
		}
		commit, fetched = graph.Commit(commit.Parents[0])
	}
	if line := git.Line(graph, pull.Head.Tip, pull.Commits); len(line) > 0 && len(line) == pull.Commits {
		v.steps = source.LandingOf(graph, pull, line).Steps
	}
	return v
}

// allCopies reports whether each of a version's commits says that it is a copy of another.
func allCopies(v version) bool {
	return len(v.parts) > 0 && !slices.ContainsFunc(v.parts, func(p part) bool { return len(p.twins)+len(p.squashes) == 0 })
}

// backportedBy returns the originals that a pull request is a backport of, by its commits' trailers.
// One that included prerequisites is more than any one of its originals, and has none.
func backportedBy(landed []statement) []forge.Ref {
	var originals []forge.Ref
	for _, s := range landed {
		named := ownClaimsIn(strings.Split(s.Message, "\n"), s.repo).pulls
		named = slices.Compact(slices.SortedFunc(slices.Values(named), func(a, b forge.Ref) int { return a.Number - b.Number }))
		switch {
		case len(named) == 0: // such as a person's resolution
		case len(named) > max(s.targets, 1) || originals != nil && !slices.Equal(originals, named):
			return nil
		default:
			originals = named
		}
	}
	return originals
}

// namedBy reports whether a commit names the original, or a commit that it landed. Other evidence also fits
// the copy of an earlier change that the original lands again.
func (c change) namedBy(s statement) bool {
	named := func(p part) bool { return namesHash(s.copies.hashes, p.Hash) }
	return slices.Contains(s.copies.pulls, c.refs[0]) || slices.Contains(s.numbers, c.refs[0]) ||
		namesHash(s.copies.hashes, c.merged.Hash) || slices.ContainsFunc(c.versions[0].parts, named)
}

// wholeIn reports whether the hashes in a pull request name the merged commit, or every commit of one version.
// A change that is landed again has commits and origins in common with its first landing, whose backports are not its own.
func (c change) wholeIn(pull forge.Pull, hashes []string) bool {
	unnamed := func(p part) bool {
		named := func(twin string) bool { return namesHash(hashes, git.Hash(twin)) && !strings.Contains(p.Message, twin) }
		return !namesHash(hashes, p.Hash) && !slices.ContainsFunc(p.twins, named)
	}
	whole := func(v version) bool { return len(v.parts) > 0 && !slices.ContainsFunc(v.parts, unnamed) }
	return namesHash(hashes, c.merged.Hash) || !pull.CreatedAt.Before(c.landing.Pull.CreatedAt) && slices.ContainsFunc(c.versions, whole)
}

// firstHashes returns hashes of which any that satisfy wholeIn name one.
func (c change) firstHashes() []string {
	hashes := []string{string(c.merged.Hash)}
	for _, v := range c.versions {
		if len(v.parts) > 0 {
			hashes = append(append(hashes, string(v.parts[0].Hash)), v.parts[0].twins...)
		}
	}
	return hashes
}

// newerThan reports whether a commit was there before the original was opened, and so was not made from it.
func (c change) newerThan(s statement) bool {
	return s.Committer.When.Before(c.landing.Pull.CreatedAt) && !c.namedBy(s)
}

// is reports whether a commit is the part itself or one of its twins, or says that it is a copy of one.
func (p part) is(s statement) bool {
	return s.Hash == p.Hash || namesHash(s.copies.hashes, p.Hash) || slices.ContainsFunc(p.twins, s.isOrCopies)
}

// isOrCopies takes a hash that may be abbreviated.
func (s statement) isOrCopies(hash string) bool {
	sameCommit := func(other string) bool { return strings.HasPrefix(other, hash) || strings.HasPrefix(hash, other) }
	return hash != "" && (strings.HasPrefix(string(s.Hash), hash) || slices.ContainsFunc(s.copies.hashes, sameCommit))
}
