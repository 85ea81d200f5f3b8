package fakegithub

// listed reports whether a list shows the comment or pull request with this ID, and counts the list if not.
func (r *Repo) listed(id int64) bool {
	if r.unlisted[id] == 0 {
		return true
	}
	r.unlisted[id]--
	return false
}

// lags reports whether a lag lasts for one more request, and counts that request.
func lags(requests *int) bool {
	if *requests == 0 {
		return false
	}
	*requests--
	return true
}

func unresolvedNode(id string) string {
	return "Could not resolve to a node with the global id of '" + id + "'"
}

// unresolvedAnswer gives both of the answers that GitHub has for a pull request that is too new, in turn.
func (p *Pull) unresolvedAnswer() response {
	if p.unresolved%2 == 0 {
		return notFound()
	}
	return validationFailed(fieldError{Resource: "PullRequest", Code: "unprocessable", Message: unresolvedNode(p.nodeID())})
}
