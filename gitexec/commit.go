package gitexec

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/org/backport-action/internal/git"
)

// Commit implements [backport.Git].
func (r *Repository) Commit(hash git.Hash) (git.Commit, bool) {
	commit, ok := r.commits[hash]
	return commit, ok
}

// readCommits reads the raw objects, since git's other views hide the parents at a shallow boundary.
func (r *Repository) readCommits(ctx context.Context, tips []git.Hash) error {
	out, err := r.output(ctx, call{args: []string{"rev-list", "--stdin"}, stdin: lines(tips)})
	if err != nil {
		return err
	}
	var unread, encoded []git.Hash
	for hash := range strings.FieldsSeq(out) {
		if _, ok := r.commits[git.Hash(hash)]; !ok {
			unread = append(unread, git.Hash(hash))
		}
	}
	err = r.readObjects(ctx, unread, func(hash git.Hash, raw []byte) {
		commit, foreign := parseCommit(hash, string(raw))
		r.commits[hash] = commit
		if foreign {
			encoded = append(encoded, hash)
		}
	})
	if err != nil || len(encoded) == 0 {
		return err
	}
	return r.reencode(ctx, encoded)
}

// reencode turns authors and messages into UTF-8, as git cherry-pick does.
func (r *Repository) reencode(ctx context.Context, hashes []git.Hash) error {
	args := []string{"log", "--stdin", "--no-walk", "--no-mailmap", "-z", "--format=%H%n%an <%ae>%n%B"}
	out, err := r.output(ctx, call{args: args, stdin: lines(hashes)})
	for entry := range strings.SplitSeq(out, "\x00") {
		if parts := strings.SplitN(entry, "\n", 3); len(parts) == 3 {
			commit := r.commits[git.Hash(parts[0])]
			commit.Author.Who, commit.Message = parts[1], parts[2]
			r.commits[commit.Hash] = commit
		}
	}
	return err
}

// readObjects reads objects that are here already.
func (r *Repository) readObjects(ctx context.Context, hashes []git.Hash, visit func(git.Hash, []byte)) error {
	if len(hashes) == 0 {
		return nil
	}
	args := []string{"cat-file", "--batch=%(objectsize)", "--buffer"}
	return r.stream(ctx, call{args: args, stdin: lines(hashes)}, func(out *bufio.Reader) error {
		for _, hash := range hashes {
			header, _ := out.ReadString('\n')
			size, err := strconv.Atoi(strings.TrimSpace(header))
			if err != nil {
				return fmt.Errorf("git cannot read the object %s", hash)
			}
			content := make([]byte, size+1) // a line break follows
			if _, err := io.ReadFull(out, content); err != nil {
				return err
			}
			visit(hash, content[:size])
		}
		return nil
	})
}

func parseCommit(hash git.Hash, raw string) (commit git.Commit, foreignEncoding bool) {
	headers, message, _ := strings.Cut(raw, "\n\n")
	commit = git.Commit{Hash: hash, Message: message}
	const folded = "\x00" // stands for the line breaks within a header
	for line := range strings.SplitSeq(strings.ReplaceAll(headers, "\n ", folded), "\n") {
		switch name, value, _ := strings.Cut(line, " "); name {
		case "tree":
			commit.Tree = git.Hash(value)
		case "parent":
			commit.Parents = append(commit.Parents, git.Hash(value))
		case "author":
			commit.Author = parseSignature(value)
		case "committer":
			commit.Committer = parseSignature(value)
		case "encoding":
			foreignEncoding = true
		case git.SealHeader:
			commit.Seal = value
		case git.SignedHeader:
			commit.Signed = strings.ReplaceAll(value, folded, "\n")
		}
	}
	return commit, foreignEncoding
}

func parseSignature(line string) git.Signature {
	end := strings.LastIndexByte(line, '>') + 1
	var seconds int64
	var zone int
	_, _ = fmt.Sscanf(line[end:], "%d %d", &seconds, &zone) // git, too, reads a broken date as 0
	return git.Signature{Who: line[:end], When: time.Unix(seconds, 0).In(time.FixedZone("", (zone/100*60+zone%100)*60))}
}

// WriteCommit implements [backport.Git]. It writes the object itself, so that nothing tidies the message.
func (r *Repository) WriteCommit(ctx context.Context, commit git.Commit) (git.Hash, error) {
	return r.writeObject(ctx, "commit", git.Encode(commit))
}

func (r *Repository) writeObject(ctx context.Context, kind, content string) (git.Hash, error) {
	return r.hashOutput(ctx, call{args: []string{"hash-object", "-t", kind, "-w", "--stdin"}, stdin: content})
}

func (r *Repository) hashOutput(ctx context.Context, c call) (git.Hash, error) {
	out, err := r.output(ctx, c)
	return git.Hash(strings.TrimSpace(out)), err
}
