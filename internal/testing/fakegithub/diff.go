package fakegithub

import (
	"strings"

	"github.com/google/go-github/v62/github"
)

const (
	emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

	// maxFiles is where GitHub cuts the files of a commit or a comparison, without saying so.
	maxFiles = 300
)

var fileStatuses = map[byte]string{'A': "added", 'D': "removed", 'M': "modified", 'R': "renamed", 'T': "changed"}

// changedFiles lists what differs between two trees, without patches. It needs
// no lock, and runs git once for each pair.
func (r *Repo) changedFiles(before, after string) []*github.CommitFile {
	if before == after {
		return nil
	}
	pair := [2]string{before, after}
	if known, ok := r.diffs.Load(pair); ok {
		return known.([]*github.CommitFile)
	}
	var files []*github.CommitFile
	words := strings.Split(r.mustGit("diff-tree", "-r", "-z", "-M", "--name-status", before, after), "\x00")
	for ; len(words) > 1 && len(files) < maxFiles; words = words[2:] {
		letter := words[0][0]
		file := &github.CommitFile{Status: new(fileStatuses[letter])}
		if letter == 'R' {
			file.PreviousFilename, words = new(words[1]), words[1:]
		}
		file.Filename = new(words[1])
		files = append(files, file)
	}
	r.diffs.Store(pair, files)
	return files
}
