package main

import "context"

func (d *demo) settle(ctx context.Context) error {
	merge(d.open("Add dark mode", "CHANGES.md", "# Changes\n- Add dark mode\n- Start\n"))
	pull := merge(d.open("Close idle sockets", "CHANGES.md", "# Changes\n- Close idle sockets\n- Add dark mode\n- Start\n"))
	if err := d.dispatch(ctx, pull, "conflict"); err != nil {
		return err
	}
	return d.say(ctx, pull, "/backport --resolve "+older, "created")
}
