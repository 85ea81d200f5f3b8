package compare

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/git"
)

func entry(content string) git.Entry {
	return git.Entry{Mode: modePlain, Hash: git.Hash(fmt.Sprintf("%x", sha256.Sum256([]byte(content))))}
}

// patched returns the file f as a diff tells it. Each word is a line, which "-" removes and "+" adds.
// One that ends with "$" has no line end.
func patched(words string) File {
	f := File{Edit: git.Edit{OldPath: "f", Path: "f"}}
	before, after, inHunk := 0, 0, false
	for word := range strings.FieldsSeq(words) {
		sign, line := word[0], strings.Replace(strings.TrimLeft(word, "+-")+"\n", "$\n", "", 1)
		changes := sign == '+' || sign == '-'
		if changes && !inHunk {
			f.Hunks = append(f.Hunks, git.Hunk{Old: git.Lines{Start: before}, New: git.Lines{Start: after}})
		}
		if sign != '+' {
			f.Before, before = append(f.Before, line...), before+1
		}
		if sign != '-' {
			f.After, after = append(f.After, line...), after+1
		}
		if inHunk = changes; inHunk {
			last := &f.Hunks[len(f.Hunks)-1]
			last.Old.End, last.New.End = before, after
		}
	}
	f.Old, f.New = entry(string(f.Before)), entry(string(f.After))
	return f
}

func words(lines []Line) string {
	var all []string
	for _, line := range lines {
		text, ended := strings.CutSuffix(line.Text, "\n")
		all = append(all, map[bool]string{true: "+", false: "-"}[line.Added]+text+map[bool]string{false: "$"}[ended])
	}
	return strings.Join(all, " ")
}

// told sums differences up: the path, what differs, and the lines of the original and of the backport.
func told(differences []Difference) string {
	var all []string
	for _, d := range differences {
		parts := []string{d.Path()}
		for i, differs := range []bool{d.Action, d.Mode, d.Binary, d.Order} {
			if differs {
				parts = append(parts, []string{"action", "mode", "binary", "order"}[i])
			}
		}
		if len(d.Original.Lines)+len(d.Backport.Lines) > 0 {
			parts = append(parts, fmt.Sprintf("[%s] [%s]", words(d.Original.Lines), words(d.Backport.Lines)))
		}
		all = append(all, strings.Join(parts, " "))
	}
	return strings.Join(all, "; ")
}

func TestLinesAreComparedWhateverTheirContext(t *testing.T) {
	for name, c := range map[string]struct{ original, backport, want string }{
		"other context":             {"a -x +y b", "c d -x +y", ""},
		"no context between":        {"-x +X a -y +Y", "-x -y +X +Y", ""},
		"a block aligned otherwise": {"a } +f +g +} b", "c +} +f +g } d", ""},
		"both slid, in two ways":    {"a +z +x +y z b", "c x +y +z +x d", ""},
		"a swap told either way":    {"a -x y +x b", "c +y x -y d", ""},
		"one diff is not the least": {"a -x -k -y +X +k +Y", "b -x +X k -y +Y", ""},
		"another line":              {"a -x +y b", "c -x +z", "f [+y] [+z]"},
		"a line more":               {"a +x b", "c +x d +y", "f [] [+y]"},
		"a line twice":              {"a +x b", "c +x d +x", "f [] [+x]"},
		"removed, not added":        {"a +x", "b -x", "f [+x] [-x]"},
		"another order":             {"a +x +y +z", "b +y +z +x", "f order [+x] [+x]"},
		"moved the other way":       {"-x a b +x", "+x c d -x", "f order [-x] [-x]"},
		"a move smuggled in":        {"+n a x b c", "+n a -x b c +x", "f [] [-x +x]"},
		"the last newline":          {"a +x", "b +x$", "f [+x] [+x$]"},
		"a slid block is not shown": {"a } +f +g +} b +x", "c +} +f +g } d +y", "f [+x] [+y]"},
	} {
		t.Run(name, func(t *testing.T) {
			got := told(Changes([]File{patched(c.original)}, []File{patched(c.backport)}))
			if strings.Contains(c.want, "order") { // which line is said to have moved is the diff's choice
				assert.Assert(t, strings.HasPrefix(got, "f order"), got)
			} else {
				assert.Equal(t, got, c.want)
			}
		})
	}
}

func (f File) at(path string) File      { f.OldPath, f.Path = path, path; return f }
func (f File) renamed(path string) File { f.Path = path; return f }
func (f File) local() File              { f.Local = true; return f }
func (f File) added() File              { f.Old = git.Entry{}; return f }
func (f File) deleted() File            { f.New = git.Entry{}; return f }

func (f File) withModes(before, after string) File {
	f.Old.Mode, f.New.Mode = before, after
	return f
}

func binary(before, after string) File {
	edit := git.Edit{OldPath: "f", Path: "f", Old: entry(before), New: entry(after)}
	return File{Edit: edit, Before: []byte(before), After: []byte(after)}
}

func TestFilesAreComparedAsAWhole(t *testing.T) {
	const executable = "100755"
	fix, kept, fresh := patched("a b c -x +y"), patched("a"), patched("+a +b").added()
	for name, c := range map[string]struct {
		original, backport File
		want               string
	}{
		"another file":                  {fix, fix.at("g"), "f action [-x +y] []; g action [] [-x +y]"},
		"another name on the target":    {fix.local(), patched("a b d -x +y").at("g").local(), ""},
		"another name and line":         {fix.local(), patched("a b c -x +z").at("g").local(), "g [+y] [+z]"},
		"another folder, much changed":  {fix.local(), patched("p q r -x +y").at("old/f").local(), ""},
		"a file that is nothing alike":  {fix.local(), patched("p q r -x +y").at("g").local(), "f action [-x +y] []; g action [] [-x +y]"},
		"a copy that the base has too":  {fix.local(), fix.at("g"), "f action [-x +y] []; g action [] [-x +y]"},
		"added under another name":      {fresh, fresh.at("g"), "g action"},
		"added, not changed":            {patched("a +b"), fresh, "f action [] [+a]"},
		"emptied, not deleted":          {patched("-a").deleted(), patched("-a"), "f action"},
		"deleted with other lines":      {patched("-a -b").deleted(), patched("-a").deleted(), "f [-b] []"},
		"renamed alike":                 {kept.renamed("g"), patched("b").renamed("g"), ""},
		"renamed otherwise":             {kept.renamed("g"), kept.renamed("h"), "h action"},
		"not renamed":                   {fix.renamed("g"), fix, "f action"},
		"a mode that neither changes":   {fix, fix.withModes(executable, executable), ""},
		"a mode that one changes":       {fix.withModes(modePlain, executable), fix, "f mode"},
		"added with another mode":       {fresh, fresh.withModes("", executable), "f mode"},
		"binary, from another version":  {binary("1", "3"), binary("2", "3"), ""},
		"binary, to another version":    {binary("1", "2"), binary("1", "3"), "f binary"},
		"binary, deleted":               {binary("1", "").deleted(), binary("2", "").deleted(), ""},
		"binary, renamed and different": {binary("1", "1").renamed("g"), binary("2", "2").renamed("g"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, told(Changes([]File{c.original}, []File{c.backport})), c.want)
		})
	}
}

func TestARenameIsJoinedOnlyWhereBothHalvesAreThere(t *testing.T) {
	gone, fresh := patched("-a").deleted().Edit, patched("+b").added().at("g").Edit
	renames := []git.Edit{{OldPath: "f", Path: "g"}, {OldPath: "f", Path: "g"}}

	assert.DeepEqual(t, JoinRenames([]git.Edit{gone, fresh}, renames), []git.Edit{{OldPath: "f", Path: "g", Old: gone.Old, New: fresh.New}})
	for _, edits := range [][]git.Edit{{gone}, {fresh}, {patched("+a").Edit, fresh}} {
		assert.DeepEqual(t, JoinRenames(edits, renames), edits)
	}
}

func TestOneLineIsFoundAmongManyThousands(t *testing.T) {
	var lines []string
	for i := range 70_000 {
		lines = append(lines, fmt.Sprint("+", i))
	}
	original := patched(strings.Join(lines, " "))
	backport := patched(strings.Join(slices.Replace(lines, 60_000, 60_003, "+x"), " "))

	assert.Equal(t, told(Changes([]File{original}, []File{backport})), "f [+60000 +60001 +60002] [+x]")
}
