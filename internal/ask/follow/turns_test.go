package follow

import (
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/org/backport-action/internal/forge"
)

func soaking(number int, age time.Duration) Lead {
	return Lead{Pull: forge.Pull{Number: number, MergedAt: noon.Add(-age), Labels: []string{forge.LabelPending}}, unfinished: true}
}

func TestLostEventsComeFirstThenSoaksThatHaveEnded(t *testing.T) {
	const day = 24 * time.Hour
	leads := []Lead{
		soaking(1, 30*day), // it waits for something else
		soaking(2, 2*day),
		{Pull: forge.Pull{Number: 3}, backports: []forge.Pull{{Number: 9}}},
		{Pull: forge.Pull{Number: 4}, recent: true},
	}

	var order []int
	for _, lead := range inTurns(leads, day, noon) {
		order = append(order, lead.Pull.Number)
	}

	assert.DeepEqual(t, order, []int{4, 3, 2, 1})
}

func TestHourlySweepsThatReachATenthReachAllInDays(t *testing.T) {
	var leads []Lead
	for number := range 300 {
		leads = append(leads, soaking(number, 0))
	}
	reached := map[int]bool{}
	for hour := range 96 {
		for _, lead := range inTurns(leads, 1000*time.Hour, noon.Add(time.Duration(hour)*time.Hour))[:30] {
			reached[lead.Pull.Number] = true
		}
	}
	assert.Equal(t, len(reached), len(leads))
}
