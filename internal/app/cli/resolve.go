package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/spf13/cobra"

	"github.com/org/backport-action/backport"
	"github.com/org/backport-action/gitexec"
	"github.com/org/backport-action/internal/app/serve"
	"github.com/org/backport-action/internal/ask/inputs"
	"github.com/org/backport-action/internal/fault"
	"github.com/org/backport-action/internal/git"
	"github.com/org/backport-action/internal/local"
	"github.com/org/backport-action/internal/local/clone"
	"github.com/org/backport-action/internal/report/render"
	"github.com/org/backport-action/internal/report/status"
)

const resolveDescription = `Makes one backport in your clone, and stops at each conflict that it cannot settle.

Resolve the files, "git add" them and run "backport-action resolve --continue". That picks the rest, pushes,
and opens the pull request. "backport-action resolve --abort" puts everything back.

The commits are yours: your identity, signing and hooks apply. The flags are remembered until the end.`

func resolveCommand(host serve.Host, log serve.Log, succeeded *bool) *cobra.Command {
	command := &cobra.Command{
		Use:                   "resolve <pull request> <branch> | --continue | --abort",
		Short:                 "Resolve a conflict in your clone",
		Long:                  resolveDescription,
		DisableFlagsInUseLine: true,
	}
	flags := addResolveFlags(command.Flags())
	command.Args = func(_ *cobra.Command, args []string) error { return flags.check(args) }
	command.Run = func(command *cobra.Command, args []string) {
		url, err := resolve(command.Context(), host.WithDefaults(), log, flags, args)
		if err == nil && url != "" {
			_, err = fmt.Fprintln(host.Stdout, url)
		}
		if *succeeded = err == nil; err != nil {
			log.Error(local.Explain(err))
		}
	}
	return command
}

// resolve returns the URL of the open backport, or "".
func resolve(ctx context.Context, host serve.Host, log serve.Log, flags *resolveFlags, args []string) (string, error) {
	userGit, err := gitexec.OpenClone(ctx, host.Dir, host.Env)
	if fault.CauseOf(err) == fault.Other {
		return "", fault.Mistake(fmt.Sprintf("`resolve` works in a clone of the repository, and git finds none here: %v", err))
	} else if err != nil {
		return "", err
	}
	work := clone.Clone{Git: userGit}
	job := &local.Job{}
	if len(args) == 0 {
		if job, err = local.Current(ctx, work); err != nil {
			return "", err
		}
	}
	if flags.abort {
		return "", local.Abort(ctx, work, log, job)
	}

	server, err := findServer(host)
	if err != nil {
		return "", err
	}
	token, err := findToken(ctx, host, server)
	if err != nil {
		return "", err
	}
	adapters, err := serve.Connect(host, server, token)
	if err != nil {
		return "", err
	}
	defer adapters.Close(log)
	if work, err = work.WithOnline(ctx, userGit.WithToken(server.Web, token)); err != nil {
		return "", err
	}
	remotes, repo, err := findProject(ctx, work, server, adapters.GitHub, cmp.Or(nameOf(job.Repo), flags.repo))
	if err != nil {
		return "", err
	}

	texts := map[string]string{}
	maps.Copy(texts, job.Flags)
	maps.Copy(texts, flags.given(log))
	parsed, err := inputs.Parse(ctx, withArguments(texts, args), server.Web, repo)
	if err != nil {
		return "", err
	}
	for _, warning := range parsed.Warnings {
		log.Warning(warning)
	}
	links := render.Links{ServerURL: server.Web, Repo: repo, Command: parsed.Settings.Command}
	store := &status.Store{GitHub: adapters.GitHub, Links: links, Warn: log.Warning}
	resolver := &local.Resolver{
		Settings: parsed.Settings, Flags: texts, GitHub: adapters.GitHub, Git: adapters.Git,
		Clone: work, Remotes: remotes, Log: log, Now: host.Now,
		Records: func(ctx context.Context, number int) (backport.Record, error) {
			return store.Thread(ctx, number).Record()
		},
	}
	switch {
	case len(args) == 0:
		return resolver.Continue(ctx, job)
	case len(parsed.Pulls) != 1 || len(parsed.Targets) != 1:
		return "", errResolveUsage
	}
	return resolver.Start(ctx, local.Request{Number: parsed.Pulls[0], Target: parsed.Targets[0], Force: parsed.Force})
}

// withArguments gives the two arguments as the inputs pr and target, so that they take the same forms.
func withArguments(flags map[string]string, args []string) func(name string) string {
	texts := maps.Clone(flags)
	if len(args) == 2 {
		texts["pr"], texts["target"] = args[0], args[1]
	}
	return func(name string) string { return texts[name] }
}

func nameOf(repo git.Repo) string {
	if repo == (git.Repo{}) {
		return ""
	}
	return repo.String()
}
