package inputs

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/org/backport-action/internal/typed"
)

type duration struct {
	length time.Duration
	month  bool // it has an M, which is a month to many tools
}

var (
	durationPart = regexp.MustCompile(
		`(\d+(?:\.\d+)?) *(weeks?|wks?|w|days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s),? *(?:and +)?`)
	capitalM    = regexp.MustCompile(`\d *M($|[^A-Za-z])`)
	unitLengths = map[byte]time.Duration{'w': 7 * 24 * time.Hour, 'd': 24 * time.Hour, 'h': time.Hour, 'm': time.Minute, 's': time.Second}
)

// EnvDecode has days, weeks and words, which time.ParseDuration lacks.
func (d *duration) EnvDecode(text string) error {
	if isOff(text) {
		return nil
	}
	const longest = 3650 * 24 * time.Hour
	text = typed.PlainSpaces(text)
	d.month, text = capitalM.MatchString(text), strings.ToLower(text)
	var total float64
	for _, part := range durationPart.FindAllStringSubmatch(text, -1) {
		number, _ := strconv.ParseFloat(part[1], 64)
		total += number * float64(unitLengths[part[2][0]])
	}
	if durationPart.ReplaceAllString(text, "") != "" || total > float64(longest) {
		return errors.New("it takes 0, or a time with a unit from seconds to weeks, such as 90m, 72h, 3d or 1w, of at most 3650d")
	}
	d.length = time.Duration(total)
	return nil
}

func (d duration) doubts() []string {
	if !d.month {
		return nil
	}
	return []string{"M is read as minutes, not months. Write m for minutes, or 30d for a month"}
}
