package fakegithub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"unicode/utf8"
)

// response is a whole HTTP answer. Status 0 means none: drop the connection.
type response struct {
	status int
	header http.Header
	body   []byte
}

type errorBody struct {
	Message          string       `json:"message"`
	Errors           []fieldError `json:"errors,omitempty"`
	DocumentationURL string       `json:"documentation_url"`
}

type fieldError struct {
	Resource string `json:"resource"`
	Code     string `json:"code"`
	Field    string `json:"field,omitempty"`
	Message  string `json:"message,omitempty"`
}

const (
	restDocs      = "https://docs.github.com/rest"
	notAccessible = "Resource not accessible by integration"
)

func reply[T any](status int, value T) response {
	body, err := json.Marshal(value)
	must(err)
	return response{status, http.Header{"Content-Type": {"application/json; charset=utf-8"}}, body}
}

func plainText(status int, text string) response {
	return response{status, http.Header{"Content-Type": {"text/plain"}}, []byte(text + "\n")}
}

func (res response) with(header, value string) response {
	res.header.Set(header, value)
	return res
}

func refuse(status int, message string) response {
	return reply(status, errorBody{Message: message, DocumentationURL: restDocs})
}

func notFound() response { return refuse(http.StatusNotFound, "Not Found") }

func unprocessable(message string) response { return refuse(http.StatusUnprocessableEntity, message) }

func validationFailed(problem fieldError) response {
	return reply(http.StatusUnprocessableEntity, errorBody{"Validation Failed", []fieldError{problem}, restDocs})
}

func invalidField(resource, field string) response {
	return validationFailed(fieldError{Resource: resource, Field: field, Code: "invalid"})
}

// GitHub's limits, in characters.
const (
	maxTitle = 256
	maxBody  = 65536
	maxLabel = 50
)

func longerThan(limit int, text string) bool { return utf8.RuneCountInString(text) > limit }

func tooLong(resource, field string, limit int) response {
	message := fmt.Sprintf("%s is too long (maximum is %d characters)", field, limit)
	return validationFailed(fieldError{Resource: resource, Field: field, Code: "custom", Message: message})
}
