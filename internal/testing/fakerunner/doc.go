// Package fakerunner plays the Actions runner for one step against a
// fakegithub server: it prepares the folders and the environment, and reads
// back what the step left. Starting the action is up to the caller.
//
//	actionFile, err := fakerunner.FindActionFile()
//	job, err := fakerunner.Prepare(dir, fakerunner.Step{
//		ActionFile: actionFile,
//		Server:     hub,
//		Repo:       repo,
//		Event:      fakerunner.WorkflowDispatch(repo, "main"),
//		With:       map[string]string{"pr": "1", "target": "release/1.0"},
//	})
//
//	// Run the action with job.Env, in job.Workspace.
//
//	results, err := job.Results()
package fakerunner
