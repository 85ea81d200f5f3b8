// Package fakegithub is a stateful stand-in for GitHub on loopback: the REST
// routes that the action uses, a few GraphQL mutations, and real git over HTTP.
//
//	hub := fakegithub.New()
//	defer hub.Close()
//
//	repo := hub.NewRepo("acme/widget", "main")
//	repo.Commit("main", fakegithub.Write("a.txt", "broken\n"))
//	repo.CreateBranch("release/1.0", "main")
//
//	pull := repo.Open(fakegithub.PullSpec{
//		Labels:  []string{"backport release/1.0"},
//		Changes: []fakegithub.Change{fakegithub.Write("a.txt", "fixed\n")},
//	}).Merge(fakegithub.MergeOptions{Method: fakegithub.Squash})
//
//	// Run the action against hub.APIURL with fakegithub.Token, then look at
//	// repo.OpenedByAPI() and pull.Comments().
//
// Everything is safe for concurrent use, also from a fault hook. The methods
// that set up or inspect state panic when git fails or a name is unknown: that
// is a mistake in the scenario, and the demo has no testing.T to tell.
package fakegithub
