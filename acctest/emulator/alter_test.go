package emulator_test

import (
	"net/http"
	"testing"

	"runshim/acctest/emulator"
)

func generation(ref emulator.Ref) string {
	if ref.Kind == emulator.ServiceV1 {
		return "metadata.generation"
	}
	return "generation"
}

func TestAlterationsEndEveryWrite(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		c.Alter(ref,
			emulator.Alteration{Action: emulator.Fill, Path: "containers.0.workingDir", JSON: `"/srv"`},
			emulator.Alteration{Action: emulator.Overwrite, Path: "template.label.tier", JSON: `"gold"`},
			emulator.Alteration{Action: emulator.Drop, Path: "containers.0.args"},
			emulator.Alteration{Action: emulator.Append, Path: "containers.0.env", JSON: `{"value":"1","name":"ADDED"}`})
		c.call(200, http.MethodPost, e.create, e.with("api-one", `"containers":[{"image":"a","args":["x"]}]`))
		c.has(ref, "containers.0.workingDir", "/srv", "containers.0.args", "", "containers.0.env.#.name", `["ADDED"]`, "template.label.tier", "gold")

		// What was read is the same template as what was sent, so it may keep the revision's name.
		c.call(200, e.update, e.object, c.call(200, http.MethodGet, e.object, "").Raw)
		c.check(c.Edit(ref, text("containers.0.workingDir", "/own"), text("template.label.tier", "own")))
		c.has(ref, "containers.0.workingDir", "/own", "containers.0.env.#.name", `["ADDED"]`, "template.label.tier", "gold")

		c.StopAltering(ref)
		c.call(200, e.update, e.object, e.with("", minimal))
		c.has(ref, "containers.0.workingDir", "", "containers.0.env", "")
	})
}

func TestRevealingAFieldIsNoWrite(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		c.call(200, http.MethodPost, e.create, e.with("api-one", minimal))
		c.check(c.Reveal(ref, text("containers.0.workingDir", "/srv")))
		c.has(ref, "containers.0.workingDir", "/srv", generation(ref), "1")
		c.call(200, e.update, e.object, e.with("api-one", minimal))
		c.has(ref, "containers.0.workingDir", "/srv", generation(ref), "2")
	})
}

func TestAnObjectThatIsMadeAgainHasAnotherUID(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		uids := map[string]bool{}
		note := func() {
			uids[c.call(200, http.MethodGet, e.object, "").Get("[uid,metadata.uid].0").Str] = true
			c.has(ref, generation(ref), "1")
		}
		c.call(200, http.MethodPost, e.create, e.with("", minimal))
		note()
		c.check(c.Recreate(ref))
		note()
		c.call(200, http.MethodDelete, e.object, "")
		c.call(200, http.MethodPost, e.create, e.with("", minimal))
		note()
		if len(uids) != 3 {
			c.Errorf("three objects had the uids %v", uids)
		}
	})
}

func TestInterruptionsHappenInTurn(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		c.call(200, http.MethodPost, e.create, e.with("", minimal))
		deploy := func() {
			if err := c.Deploy(emulator.Console, ref, text("image", "theirs")); err != nil {
				c.Error(err)
			}
		}
		c.InterruptNextWrite(ref, emulator.Interruption{Status: 429, Then: deploy})
		c.InterruptNextWrite(ref, emulator.Interruption{Then: deploy})
		c.call(200, http.MethodGet, e.object, "")
		c.call(429, e.update, e.object, e.with("", minimal))
		c.has(ref, "image", "theirs", generation(ref), "2")
		c.call(200, e.update, e.object, e.with("", minimal))
		c.has(ref, "image", "theirs", generation(ref), "4")
		c.call(200, e.update, e.object, e.with("", minimal))
		c.has(ref, "image", "example.com/app:1", generation(ref), "5")
		if n := emulator.Reads(c.Requests(), ref); n != 1 {
			c.Errorf("counted %d reads, want 1", n)
		}
	})
}
