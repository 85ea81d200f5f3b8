package inputs

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/backport"
)

const server = "https://github.example.com"

type given map[string]string

func (g given) parse() (Inputs, error) {
	return Parse(context.Background(), func(name string) string { return g[name] }, server, backport.Repo{Owner: "acme", Name: "widget"})
}

func (g given) mustParse(t *testing.T) Inputs {
	t.Helper()
	in, err := g.parse()
	assert.NilError(t, err)
	return in
}

func TestABlankInputMeansItsDefault(t *testing.T) {
	blank, spelled := given{}, given{}
	for _, d := range Definitions {
		blank[d.Name], spelled[d.Name] = " \r\n", " "+d.Default+"\n"
	}
	s := blank.mustParse(t).Settings

	assert.Assert(t, reflect.DeepEqual(s, spelled.mustParse(t).Settings))
	assert.Assert(t, s.CopyReviewers && s.MilestoneCascade && s.FindPrerequisites && len(s.Assignees) == 1)
	assert.Assert(t, !s.EmptyCommit && !s.DryRun && !s.Draft && !s.DraftConflicts && !s.IncludePrerequisites && !s.SignOff)
	assert.Assert(t, s.Soak == 0 && s.AutoMerge == "" && s.CopyLabels == nil && s.MilestoneBranch == backport.Template{})
	assert.DeepEqual(t, s.Labels, []string{"backport"})
	assert.DeepEqual(t, s.LabelPattern.FindStringSubmatch("BackPort v1"), []string{"BackPort v1", "v1"})
}

func TestNoneSwitchesOffAListOrPattern(t *testing.T) {
	s := given{"labels": "none", "assignees": "NONE", "label_pattern": " none ", "copy_labels": "none", "reviewers": "none"}.mustParse(t).Settings

	assert.Assert(t, s.Labels == nil && s.Assignees == nil && s.LabelPattern == nil && s.CopyLabels == nil && s.Reviewers == nil)
}

func TestBooleansTakeEveryUsualWord(t *testing.T) {
	for want, words := range map[bool]string{true: "true TRUE Yes oN 1", false: "false False NO off 0"} {
		for word := range strings.FieldsSeq(words) {
			s := given{"dry_run": word, "cherry_pick": word}.mustParse(t).Settings
			assert.Assert(t, s.DryRun == want && s.EmptyCommit != want, word)
		}
	}
}

func TestListsAndChoicesAreRead(t *testing.T) {
	in := given{
		"target": "a, b\r\nrelease/* lts:main", "labels": "needs review,,\r\n bug ", "reviewers": "@rev1 acme/core\nrev2", "target_repos": "acme/lts,other/x.js",
		"on_conflict": "Draft", "prerequisites": "include", "auto_merge": "SQUASH", "version_file": "/pkg//VERSION", "committer": "A B<a@example.com>",
	}.mustParse(t)

	s := in.Settings
	assert.DeepEqual(t, in.Targets, []string{"a", "b", "release/*", "lts:main"})
	assert.DeepEqual(t, s.Labels, []string{"needs review", "bug"})
	assert.DeepEqual(t, s.Reviewers, []string{"rev1", "acme/core", "rev2"})
	assert.DeepEqual(t, s.TargetRepos, []backport.Repo{{Owner: "acme", Name: "lts"}, {Owner: "other", Name: "x.js"}})
	assert.Assert(t, s.DraftConflicts && s.FindPrerequisites && s.IncludePrerequisites && s.AutoMerge == "squash")
	assert.Equal(t, s.VersionFile, "pkg/VERSION")
	assert.Equal(t, s.Committer, "A B <a@example.com>")
}

func TestASoakHasUnitsUpToDays(t *testing.T) {
	for text, want := range map[string]time.Duration{"0": 0, "90m": 90 * time.Minute, "72H": 72 * time.Hour, "3d": 72 * time.Hour, "1.5d": 36 * time.Hour, "1d 12h": 36 * time.Hour} {
		assert.Equal(t, given{"soak": text}.mustParse(t).Settings.Soak, want, text)
	}
}

func TestPullRequestsAreReadInAnyFormOnceEach(t *testing.T) {
	const url = server + "/Acme/widget/pull/%d"
	forms := []string{"%d", "#%d", "0%d", "acme/widget#%d", url, url + "/", url + "/files", url + "#issuecomment-77", url + "/files?w=1#diff-8"}
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		var text strings.Builder
		var want []int
		for range 1 + random.IntN(6) {
			number := 1 + random.IntN(20)
			fmt.Fprintf(&text, forms[random.IntN(len(forms))]+[]string{",", " ", "\n", " ,\r\n"}[random.IntN(4)], number)
			if !slices.Contains(want, number) {
				want = append(want, number)
			}
		}
		assert.DeepEqual(t, given{"pr": text.String()}.mustParse(t).Pulls, want)
	}
}

func TestAtMostAHundredPullRequestsAreTaken(t *testing.T) {
	var text strings.Builder
	for number := range 100 {
		fmt.Fprint(&text, number+1, " ")
	}
	assert.Equal(t, len(given{"pr": text.String()}.mustParse(t).Pulls), 100)
	_, err := given{"pr": text.String() + "101"}.parse()
	assert.ErrorContains(t, err, "over 100")
}

func TestABadValueIsRefusedWithItsNameAndWhatIsAllowed(t *testing.T) {
	for _, c := range [][3]string{
		{"pr", "twelve", "#123"}, {"pr", "0", "#123"}, {"pr", "-1", "#123"}, {"pr", "0x10", "#123"}, {"pr", "1.5", "#123"}, {"pr", ",", "#123"},
		{"pr", "99999999999999999999", "#123"},
		{"pr", server + "/acme/other/pull/1", "acme/widget"}, {"pr", server + "/acme/widget/issues/1", "pull/123"},
		{"pr", "https://example.com/acme/widget/pull/1", server}, {"pr", server + "/acme/widget/pull/1x", "pull/123"},
		{"target", ",", "branches"}, {"default_target", "a b", "one branch"},
		{"cherry_pick", "maybe", "true or false"}, {"dry_run", "t", "true or false"},
		{"label_pattern", "^backport", "one capture group"}, {"label_pattern", "(a)(b)", "one capture group"}, {"copy_labels", "(", "regular expression"},
		{"milestone_branch", "release", "{major}"}, {"milestone_branch", "{target}", "{milestone}"},
		{"target_repos", "widget", "owner/name"}, {"target_repos", "acme/..", "owner/name"},
		{"soak", "3", "3d"}, {"soak", "-1h", "3d"}, {"soak", "99999999d", "3650d"},
		{"on_conflict", "theirs", "comment or draft"}, {"conflict_rules", "*.lock: ours", "union"}, {"prerequisites", "all", "report"},
		{"branch_name", "backport-{target}", "{number}"}, {"branch_name", "a b/{number}/{target}", "no spaces"}, {"branch_name", "-{number}{target}", "git allows"},
		{"branch_name", "{number}{target}{backport_number}", "unknown"}, {"pull_title", "{Title}", "{title}"}, {"pull_body", "{milestone}", "{body}"},
		{"labels", strings.Repeat("x", 51), "50"}, {"reviewers", "a/b/c", "org/team"}, {"assignees", "{nope}", "{author}"}, {"assignees", "acme/core", "login"},
		{"done_label", "Backport {target}", "ask for a backport"}, {"done_label", "{target}", "words"}, {"done_label", "done {base}", "{target}"},
		{"force", "maybe", "true"},
		{"auto_merge", "true", "squash"}, {"version_file", "../VERSION", "root"}, {"committer", "nobody", "Name <address>"},
	} {
		name, value, allowed := c[0], c[1], c[2]
		_, err := given{name: value}.parse()
		assert.ErrorContains(t, err, fmt.Sprintf("`%s` cannot be `%s`", name, value))
		assert.ErrorContains(t, err, allowed)
	}
}

func FuzzParse(f *testing.F) {
	for i, d := range Definitions {
		for _, text := range []string{d.Default, "none", "(\n::error::x", "{a}\xff\x00", "A <a>\nparent <b>"} {
			f.Add(uint(i), text)
		}
	}
	f.Fuzz(func(t *testing.T, index uint, text string) {
		name := Definitions[index%uint(len(Definitions))].Name
		in, err := given{name: text}.parse()
		if err != nil {
			assert.ErrorContains(t, err, "the input `"+name+"`")
			assert.Assert(t, !strings.ContainsAny(err.Error(), "\r\n"), "a refusal is one line: %q", err)
		}
		assert.Assert(t, !strings.ContainsAny(in.Settings.Committer, "\n\x00"))
		assert.Assert(t, !slices.ContainsFunc(in.Pulls, func(number int) bool { return number < 1 }))
	})
}
