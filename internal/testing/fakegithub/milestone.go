package fakegithub

type milestone struct {
	id     int64
	number int
	title  string
	state  string
}

// AddMilestones creates open milestones. One that a pull request is given is
// created by itself.
func (r *Repo) AddMilestones(titles ...string) {
	defer r.server.lock()()
	for _, title := range titles {
		r.milestoneTitled(title)
	}
}

// CloseMilestone closes a milestone, creating it if need be.
func (r *Repo) CloseMilestone(title string) {
	defer r.server.lock()()
	r.milestoneTitled(title).state = "closed"
}

// milestoneTitled finds or creates a milestone. The empty title is none.
func (r *Repo) milestoneTitled(title string) *milestone {
	if title == "" {
		return nil
	}
	for _, m := range r.milestones {
		if m.title == title {
			return m
		}
	}
	m := &milestone{id: r.server.nextID(), number: len(r.milestones) + 1, title: title, state: "open"}
	r.milestones = append(r.milestones, m)
	return m
}
