package fakegithub

import (
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"
)

const (
	defaultPageSize = 30
	maxPageSize     = 100
)

// page is the part of a list that a request asks for.
type page struct{ number, size int }

func (c *call) page() page {
	positive := func(name string, fallback int) int {
		if n, err := strconv.Atoi(c.query.Get(name)); err == nil && n > 0 {
			return n
		}
		return fallback
	}
	return page{positive("page", 1), min(positive("per_page", defaultPageSize), maxPageSize)}
}

func (p page) offset() int { return (p.number - 1) * p.size }

func cut[T any](items []T, p page) []T {
	return items[min(p.offset(), len(items)):min(p.offset()+p.size, len(items))]
}

// replyPage answers with the requested page of items.
func replyPage[T, P any](c *call, items []T, payload func(T) P) response {
	return c.withLinks(reply(http.StatusOK, mapSlice(cut(items, c.page()), payload)), len(items))
}

// withLinks adds the Link header for a list of total items.
func (c *call) withLinks(res response, total int) response {
	p := c.page()
	var links []string
	link := func(rel string, number int) {
		query := maps.Clone(c.query)
		query.Set("page", strconv.Itoa(number))
		links = append(links, fmt.Sprintf("<%s?%s>; rel=%q", c.url, query.Encode(), rel))
	}
	if last := (total + p.size - 1) / p.size; p.number < last {
		link("next", p.number+1)
		link("last", last)
	}
	if p.number > 1 {
		link("prev", p.number-1)
		link("first", 1)
	}
	if len(links) == 0 {
		return res
	}
	return res.with("Link", strings.Join(links, ", "))
}
