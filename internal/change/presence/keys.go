package presence

import (
	"maps"
	"slices"
	"strconv"

	"github.com/org/backport-action/internal/forge"
	"github.com/org/backport-action/internal/git"
)

// A key is something by which a commit or a pull request can refer to a change. Two that refer to the same
// change share a key. The opposite need not hold, since a trace judges whatever the keys find.
type key string

// shortestHash is the fewest digits that a message may give of a hash.
const shortestHash = 7

func hashKey[T ~string](hash T) key { return "h" + key(hash[:min(len(hash), shortestHash)]) }

func numberKey(number int) key { return "n" + key(strconv.Itoa(number)) }

func subjectKey(subject string) key { return "s" + key(bareSubject(subject)) }

func authorKey(c git.Commit) key {
	return "a" + key(strconv.FormatInt(c.Author.When.Unix(), 10)+c.Subject())
}

func keysOf(hashes []string, refs ...[]forge.Ref) []key {
	var keys []key
	for _, hash := range hashes {
		keys = append(keys, hashKey(hash))
	}
	for _, ref := range slices.Concat(refs...) {
		keys = append(keys, numberKey(ref.Number))
	}
	return keys
}

// copyKeys are those of the changes that a commit may be a copy of.
func (s statement) copyKeys() []key {
	return append(keysOf(s.copies.hashes, s.copies.pulls, s.numbers), hashKey(s.Hash), authorKey(s.Commit))
}

// revertKeys are those of what a commit may revert.
func (s statement) revertKeys(a ancestry) []key {
	r := s.reverts
	keys := keysOf(r.hashes, r.pulls, r.quotedPulls, r.loosePulls)
	if r.quoted != "" {
		keys = append(keys, subjectKey(r.quoted))
	}
	for _, merge := range a.revertedBy(s) {
		for hash := range a.broughtBy(merge) {
			keys = append(keys, hashKey(hash))
		}
	}
	return keys
}

// undoKeys are those by which a revert may name a commit.
func (s statement) undoKeys() []key {
	return append(keysOf(s.copies.hashes, s.numbers), hashKey(s.Hash), subjectKey(s.Subject()))
}

// keys are those by which a commit may be a copy or a revert of the traced change.
func (t *trace) keys() []key {
	keys := append(keysOf(nil, t.carrierRefs), hashKey(t.change.merged.Hash), authorKey(t.change.merged))
	for _, carrier := range t.carriers {
		keys = append(keys, hashKey(carrier.Hash), subjectKey(carrier.Subject()))
	}
	for _, v := range t.change.versions {
		for _, p := range v.parts {
			keys = append(append(keys, hashKey(p.Hash), authorKey(p.Commit)), keysOf(slices.Concat(p.twins, p.squashes))...)
		}
	}
	return keys
}

// A catalog finds, among a branch's commits, the few that can matter to one change.
type catalog struct {
	statements      []statement
	ancestry        ancestry
	copies, reverts map[key][]int
}

func catalogOf(statements []statement) catalog {
	c := catalog{statements, ancestryOf(statements), map[key][]int{}, map[key][]int{}}
	for i, s := range statements {
		file(c.copies, i, s.copyKeys())
		if s.reverts.any() {
			file(c.reverts, i, s.revertKeys(c.ancestry))
		}
	}
	return c
}

func file(under map[key][]int, i int, keys []key) {
	for _, k := range keys {
		if filed := under[k]; len(filed) == 0 || filed[len(filed)-1] != i {
			under[k] = append(filed, i)
		}
	}
}

// about returns, oldest first, the commits that may be copies of a change, the reverts of those, and so on.
// It leaves out those that are no later than the change.
func (c catalog) about(t *trace, known map[git.Hash]bool, later func(git.Hash) bool) []statement {
	keys := t.keys()
	for hash := range known {
		keys = append(keys, hashKey(hash))
		if merge, onBranch := c.ancestry.commits[hash]; onBranch {
			for brought := range c.ancestry.broughtBy(merge.Commit) {
				keys = append(keys, hashKey(brought))
			}
		}
	}
	found, asked := map[int]bool{}, map[key]bool{}
	take := func(places []int) {
		for _, i := range places {
			if !found[i] && later(c.statements[i].Hash) {
				found[i], keys = true, append(keys, c.statements[i].undoKeys()...)
			}
		}
	}
	for _, k := range slices.Clone(keys) {
		take(c.copies[k])
	}
	for ; len(keys) > 0; keys = keys[1:] {
		if k := keys[0]; !asked[k] {
			asked[k] = true
			take(c.reverts[k])
		}
	}
	statements := make([]statement, 0, len(found))
	for _, i := range slices.Sorted(maps.Keys(found)) {
		statements = append(statements, c.statements[i])
	}
	return statements
}
