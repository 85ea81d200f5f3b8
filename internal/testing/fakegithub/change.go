package fakegithub

import (
	"fmt"
	"strings"
	"time"
)

// Change describes one commit. Without files it is an empty commit.
type Change struct {
	Files     Files
	Message   string    // a default is made up; a final newline is added
	Author    Person    // default: Author, or the pull request's author
	Committer Person    // default: the author
	Date      time.Time // of author and committer; default: the server's clock
}

// Person is the author or committer of a commit.
type Person struct{ Name, Email string }

// webFlow commits whatever GitHub's buttons make.
var webFlow = Person{"GitHub", "noreply@github.com"}

func personOf(login string) Person { return Person{login, login + "@users.noreply.github.com"} }

// Write returns the commonest change: one text file gets new content.
func Write(path, text string) Change { return Change{Files: Files{path: Text(text)}} }

// Files says what becomes of each path. Other paths stay as they are.
type Files map[string]File

// File is the new state of a path.
type File struct {
	kind  fileKind
	value string // content, a commit or the old path, by kind
}

// fileKind is in the order of application: a path is vacated before it is reused.
type fileKind int

const (
	renamedFile fileKind = iota + 1
	deletedFile
	plainFile
	executableFile
	symlinkFile
	submoduleFile
)

// Text is a regular file.
func Text(text string) File { return File{plainFile, text} }

// Bytes is a regular file with binary content.
func Bytes(data []byte) File { return File{plainFile, string(data)} }

// Executable is a file with mode 755.
func Executable(text string) File { return File{executableFile, text} }

// Symlink is a symbolic link.
func Symlink(target string) File { return File{symlinkFile, target} }

// Submodule is a gitlink to a commit, which need not exist anywhere.
func Submodule(sha string) File { return File{submoduleFile, sha} }

// Deleted removes a file or a folder.
func Deleted() File { return File{kind: deletedFile} }

// RenamedFrom moves a file or a folder here, unchanged. To rename and edit at
// once, use Deleted and Text: git sees no difference.
func RenamedFrom(oldPath string) File { return File{renamedFile, oldPath} }

// Lines returns count lines of the form "name 1", "name 2", with those in
// replaced, counted from 1, swapped for the text given.
func Lines(name string, count int, replaced map[int]string) string {
	var text strings.Builder
	for n := 1; n <= count; n++ {
		line, ok := replaced[n]
		if !ok {
			line = fmt.Sprintf("%s %d", name, n)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
