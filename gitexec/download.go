package gitexec

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/retry"
)

// download brings commits with their trees, to a depth, or files if that is 0. It takes one request.
func (r *Repository) download(ctx context.Context, repo git.Repo, depth int, wants []git.Hash) error {
	if err := r.start(ctx); err != nil {
		return err
	}
	r.remoteName(repo) // a push may need more of its files
	if !r.oldProtocol {
		attempts := 0
		err := retry.Do(ctx, r.options.Sleep, func() error {
			attempts++
			return classify(r.downloadPack(ctx, repo, depth, wants), attempts)
		})
		if r.oldProtocol = errors.Is(err, errOldProtocol); !r.oldProtocol {
			return err
		}
	}
	return r.gitFetch(ctx, repo, depth, wants)
}

func (r *Repository) downloadPack(ctx context.Context, repo git.Repo, depth int, wants []git.Hash) error {
	cuts, err := r.readCuts()
	if err != nil {
		return err
	}
	request := packRequest{wants: wants, depth: depth, filter: r.filter()}
	if depth > 0 {
		// Another repository may know none of the tips, and yet the commits at the cuts.
		request.cuts, request.haves = cuts, slices.Concat(r.tips, cuts)
	}
	update, err := r.receive(ctx, repo, request)
	if err != nil || depth == 0 {
		return err
	}
	r.tips = append(r.tips, wants...)
	removed := make(map[git.Hash]bool, len(update.removed))
	for _, hash := range update.removed {
		removed[hash] = true
	}
	cuts = slices.DeleteFunc(cuts, func(hash git.Hash) bool { return removed[hash] })
	return r.writeCuts(append(cuts, update.added...))
}

// receive asks for a pack, and stores its objects.
func (r *Repository) receive(ctx context.Context, repo git.Repo, request packRequest) (shallowUpdate, error) {
	pack, err := os.Create(filepath.Join(r.dir, "pack"))
	if err != nil {
		return shallowUpdate{}, err
	}
	defer pack.Close()
	update, err := r.request(ctx, repo, request, pack)
	if err != nil {
		return update, err
	}
	if _, err := pack.Seek(0, io.SeekStart); err != nil {
		return update, err
	}
	index := call{args: []string{"index-pack", "--stdin", "--fix-thin", "--promisor"}, stdinFile: pack}
	err = r.attempt(ctx, index, func(*bufio.Reader) error { return nil })
	if exit, ok := errors.AsType[*exitError](err); ok {
		exit.stderr += "fatal: invalid index-pack output" // as git fetch says it
	}
	return update, err
}

// gitFetch is download for a server that speaks only the old protocol.
func (r *Repository) gitFetch(ctx context.Context, repo git.Repo, depth int, wants []git.Hash) error {
	c := call{
		args:      []string{"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--filter=" + r.filter(), "--stdin"},
		promisors: []git.Repo{repo},
	}
	if depth == 0 {
		c.stdin, c.config = lines(wants), []setting{{"fetch.negotiationAlgorithm", "noop"}}
	} else {
		var refspecs strings.Builder
		for _, tip := range wants { // a ref lets later fetches tell the server what we have
			fmt.Fprintf(&refspecs, "+%s:refs/fetched/%[1]s\n", tip)
		}
		c.stdin, c.args = refspecs.String(), append(c.args, fmt.Sprintf("--depth=%d", depth))
	}
	c.args = append(c.args, r.remoteName(repo))
	_, err := r.output(ctx, c)
	return err
}
