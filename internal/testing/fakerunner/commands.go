package fakerunner

import (
	"slices"
	"strings"
	"unicode"
)

// Command is a workflow command, with its escapes undone.
type Command struct {
	Name       string            // in lower case
	Properties map[string]string // nil if there are none
	Data       string
}

const stopCommands = "stop-commands"

var knownCommands = []string{
	"add-mask", "add-matcher", "add-path", "debug", "echo", "endgroup", "error", "group", "notice",
	"remove-matcher", "save-state", "set-env", "set-output", stopCommands, "warning",
}

// syntax is one of the two ways to write a command.
type syntax struct {
	open, close string
	anywhere    bool // else only white space may come before it
	separator   string
	data        *strings.Replacer
	property    *strings.Replacer
}

var legacyEscapes = strings.NewReplacer("%3B", ";", "%0D", "\r", "%0A", "\n", "%5D", "]", "%25", "%")

var syntaxes = []syntax{
	{
		open: "::", close: "::", separator: ",",
		data:     strings.NewReplacer("%0D", "\r", "%0A", "\n", "%25", "%"),
		property: strings.NewReplacer("%0D", "\r", "%0A", "\n", "%3A", ":", "%2C", ",", "%25", "%"),
	},
	{open: "##[", close: "]", anywhere: true, separator: ";", data: legacyEscapes, property: legacyEscapes},
}

// Commands lists the workflow commands that the runner would obey in a log of
// stdout and stderr. It includes stop-commands, but not the line that resumes.
func Commands(log string) []Command {
	var obeyed []Command
	resumeToken := ""
	// A lone carriage return ends a line for the runner, too.
	for line := range strings.FieldsFuncSeq(log, func(r rune) bool { return r == '\n' || r == '\r' }) {
		for _, s := range syntaxes {
			command, ok := s.parse(line)
			resumes := resumeToken != "" && strings.EqualFold(command.Name, resumeToken)
			if !ok || !resumes && !slices.Contains(knownCommands, command.Name) {
				continue
			}
			if resumes {
				resumeToken = ""
			} else if resumeToken == "" {
				obeyed = append(obeyed, command)
				if command.Name == stopCommands {
					resumeToken = command.Data
				}
			}
			break
		}
	}
	return obeyed
}

func (s syntax) parse(line string) (Command, bool) {
	before, rest, opened := strings.Cut(line, s.open)
	head, data, closed := strings.Cut(rest, s.close)
	if !opened || !closed || !s.anywhere && strings.TrimLeftFunc(before, unicode.IsSpace) != "" {
		return Command{}, false
	}
	name, properties, _ := strings.Cut(head, " ")
	command := Command{Name: strings.ToLower(name), Data: s.data.Replace(data)}
	for property := range strings.SplitSeq(strings.TrimSpace(properties), s.separator) {
		if key, value, ok := strings.Cut(property, "="); ok {
			if command.Properties == nil {
				command.Properties = map[string]string{}
			}
			command.Properties[key] = s.property.Replace(value)
		}
	}
	return command, true
}
