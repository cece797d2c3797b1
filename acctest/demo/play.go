package main

import (
	"context"
	"embed"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"runshim/acctest/plantext"
	"runshim/acctest/rig"
)

//go:embed cases
var configs embed.FS

// play prints both plans and returns how many changed lines each has.
func (c demoCase) play(ctx context.Context, r *rig.Rig, out io.Writer) (without, with int, err error) {
	w, err := r.Workspace(ctx, rig.Setup{Upstream: c.upstream})
	if err != nil {
		return 0, 0, err
	}
	defer w.Close()
	if err := c.setUp(ctx, w); err != nil {
		return 0, 0, err
	}
	if without, err = plan(ctx, w, rig.Upstream, "With upstream alone", out); err != nil {
		return 0, 0, err
	}
	if with, err = plan(ctx, w, rig.Runshim, "Through runshim", out); err != nil {
		return 0, 0, err
	}
	if with != c.realChanges || without <= with {
		return 0, 0, fmt.Errorf("runshim shows %d changed lines and upstream %d; the case promises %d, and more from upstream", with, without, c.realChanges)
	}
	return without, with, c.apply(ctx, w, out)
}

func (c demoCase) setUp(ctx context.Context, w *rig.Workspace) error {
	config, err := configs.ReadFile("cases/" + c.config)
	if err != nil {
		return err
	}
	if err := w.Write("main.tf", string(config)); err != nil {
		return err
	}
	w.Emulator.SetOptions(c.options)
	if c.existing != nil {
		return c.existing(w.Emulator)
	}
	route := rig.Upstream
	if c.block != "" {
		if route, err = rig.Runshim, w.SetBlock(c.block); err != nil {
			return err
		}
	}
	if _, err := w.Must(ctx, route, "apply", "-auto-approve"); err != nil {
		return err
	}
	if c.edit {
		w.Setenv("TF_VAR_edited", "true")
	}
	if c.outside != nil {
		return c.outside(w.Emulator)
	}
	return nil
}

func plan(ctx context.Context, w *rig.Workspace, route rig.Route, heading string, out io.Writer) (changedLines int, err error) {
	result, err := w.Must(ctx, route, "plan")
	if err != nil {
		return 0, err
	}
	resources := plantext.Parse(result.Stdout)
	for _, r := range resources {
		changedLines += len(r.Changes)
	}
	_, err = fmt.Fprintf(out, "\n%s: %s\n%s", heading, count(changedLines), excerpt(resources, result.Stdout))
	return changedLines, err
}

func (c demoCase) apply(ctx context.Context, w *rig.Workspace, out io.Writer) error {
	if len(c.afterApply) == 0 {
		return nil
	}
	if _, err := w.Must(ctx, rig.Runshim, "apply", "-auto-approve"); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(out, "\nLive after applying through runshim:")
	service, _ := w.Emulator.Get(api)
	for _, want := range c.afterApply {
		got := gjson.GetBytes(service, api.Kind.Path(want.path)).String()
		if got != want.value {
			return fmt.Errorf("after the apply %s is %q, not %q", want.path, got, want.value)
		}
		_, _ = fmt.Fprintf(out, "  %s = %s\n", want.path, got)
	}
	return nil
}
