package fakegithub

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	heads      = "refs/heads/"
	noCommit   = "0000000000000000000000000000000000000000"
	scratchRef = "refs/import/scratch"
)

// importer writes any number of commits and refs with one git fast-import.
// Until it has run, a new commit is known by its mark, such as ":1".
type importer struct {
	repo   *Repo
	stream bytes.Buffer
	queued []Commit          // by mark; without hash and tree, and parents may be marks
	refs   map[string]string // full name to hash, mark or noCommit
	hashes []string          // by mark, once run
}

// draft is a commit to be made.
type draft struct {
	Change
	parents    []string
	tree       string    // what Files are applied to; default: the first parent's
	authorDate time.Time // default: Date
}

func (r *Repo) newImporter() *importer { return &importer{repo: r, refs: map[string]string{}} }

func (im *importer) printf(format string, args ...any) { fmt.Fprintf(&im.stream, format, args...) }

// commit queues a commit and returns its mark.
func (im *importer) commit(d draft) string {
	author := cmp.Or(d.Author, personOf(Author))
	committer := cmp.Or(d.Committer, author)
	if d.Date.IsZero() {
		d.Date = im.repo.server.tick()
	}
	message := strings.TrimSuffix(cmp.Or(d.Message, "Change files"), "\n") + "\n"
	d.authorDate = cmp.Or(d.authorDate, d.Date)
	im.queued = append(im.queued, Commit{
		Parents: d.parents, Message: message,
		Author: author, AuthorDate: d.authorDate.Truncate(time.Second),
		Committer: committer, CommitDate: d.Date.Truncate(time.Second),
	})
	mark := fmt.Sprintf(":%d", len(im.queued))

	if len(d.parents) == 0 {
		im.printf("reset %s\n", scratchRef)
	}
	im.printf("commit %s\nmark %s\n", scratchRef, mark)
	im.printf("author %s <%s> %s\n", author.Name, author.Email, gitDate(d.authorDate))
	im.printf("committer %s <%s> %s\n", committer.Name, committer.Email, gitDate(d.Date))
	im.printf("data %d\n%s\n", len(message), message)
	command := "from"
	for _, parent := range d.parents {
		im.printf("%s %s\n", command, parent)
		command = "merge"
	}
	if d.tree != "" {
		im.printf("M 040000 %s \"\"\n", d.tree)
	}
	im.edit(d.Files)
	im.printf("ls \"\"\n\nget-mark %s\n", mark)
	return mark
}

var blobModes = map[fileKind]string{plainFile: "100644", executableFile: "100755", symlinkFile: "120000"}

func (im *importer) edit(files Files) {
	paths := slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Or(cmp.Compare(files[a].kind, files[b].kind), cmp.Compare(a, b))
	})
	for _, path := range paths {
		switch file := files[path]; file.kind {
		case renamedFile:
			im.printf("R %s %s\n", quotePath(file.value), quotePath(path))
		case deletedFile:
			im.printf("D %s\n", quotePath(path))
		case submoduleFile:
			im.printf("M 160000 %s %s\n", file.value, quotePath(path))
		default:
			im.printf("M %s inline %s\ndata %d\n%s\n", blobModes[file.kind], quotePath(path), len(file.value), file.value)
		}
	}
}

// tip returns where a branch will be once the importer has run.
func (im *importer) tip(branch string) string {
	tip := cmp.Or(im.refs[heads+branch], im.repo.branches[branch])
	if tip == "" {
		panic(fmt.Sprintf("fakegithub: %s has no branch %q", im.repo.Name, branch))
	}
	return tip
}

// commitTo queues a commit on top of a branch.
func (im *importer) commitTo(branch string, change Change) string {
	d := draft{Change: change}
	if isFirst := len(im.repo.branches)+len(im.refs) == 0; !isFirst {
		d.parents = []string{im.tip(branch)}
	}
	im.refs[heads+branch] = im.commit(d)
	return im.refs[heads+branch]
}

func (im *importer) run() {
	im.refs[scratchRef] = noCommit
	for ref, target := range im.refs {
		im.printf("reset %s\nfrom %s\n\n", ref, target)
	}
	out, err := im.repo.runGit(im.stream.Bytes(), nil, "fast-import", "--quiet", "--force")
	must(err)
	im.learn(strings.Fields(string(out)))
	for ref, target := range im.refs {
		switch branch, isBranch := strings.CutPrefix(ref, heads); {
		case isBranch && target == noCommit:
			delete(im.repo.branches, branch)
		case isBranch:
			im.repo.branches[branch] = im.hash(target)
		}
	}
}

// learn reads what fast-import says of each commit: the mode, type and hash of
// its tree, and its own hash.
func (im *importer) learn(words []string) {
	for i, c := range im.queued {
		c.Tree, c.SHA, c.Parents = words[4*i+2], words[4*i+3], mapSlice(c.Parents, im.hash)
		im.hashes = append(im.hashes, c.SHA)
		im.repo.known.add(c)
	}
}

// hash turns a mark into its commit's hash, and leaves a hash as it is.
func (im *importer) hash(commit string) string {
	digits, isMark := strings.CutPrefix(commit, ":")
	if !isMark {
		return commit
	}
	n, err := strconv.Atoi(digits)
	must(err)
	return im.hashes[n-1]
}

func gitDate(t time.Time) string { return fmt.Sprintf("%d %s", t.Unix(), t.Format("-0700")) }

// quotePath quotes as git does. strconv.Quote would write \x and \u, which git
// does not read.
func quotePath(path string) string {
	quoted := []byte{'"'}
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}
