package fakerunner

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestCommandsAreThoseTheRunnerObeys(t *testing.T) {
	log := "  ::warning title=a%3Ab::one%0Atwo %250A\n" +
		"text ::error::not at the start\n" +
		"::unknown::ignored\n" +
		"text ##[error]anywhere\n" +
		"progress\r::DEBUG::after a carriage return\n" +
		"::stop-commands::Pause\n::error::stopped\n##[error]stopped\n::Pause::\n" +
		"::endgroup::\n"
	assert.DeepEqual(t, Commands(log), []Command{
		{Name: "warning", Properties: map[string]string{"title": "a:b"}, Data: "one\ntwo %0A"},
		{Name: "error", Data: "anywhere"},
		{Name: "debug", Data: "after a carriage return"},
		{Name: "stop-commands", Data: "Pause"},
		{Name: "endgroup"},
	})
}
