package fakegithub

// listed reports whether a list shows the comment or pull request with this ID, and counts the list if not.
func (r *Repo) listed(id int64) bool {
	if r.unlisted[id] == 0 {
		return true
	}
	r.unlisted[id]--
	return false
}
