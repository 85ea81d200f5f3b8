package serve

import "strings"

// Stages returns a function that logs progress without the counts, and so one line for each stage.
func Stages(log Log) func(doing string) {
	var last string
	return func(doing string) {
		if stage, _, _ := strings.Cut(doing, ": "); stage != last {
			last = stage
			log.Info(stage + ".")
		}
	}
}
