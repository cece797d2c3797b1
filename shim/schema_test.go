package shim

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// schemaRun gets the schema, plans, and reports whether upstream was asked for
// its schema.
func schemaRun(t *testing.T, q quirk, cache string) (schema frame, asked bool) {
	t.Helper()
	tf := launch(t, q, "RUNSHIM_CACHE_DIR="+cache)
	schema = tf.raw(getSchema, nil)
	tf.wantValue(tf.call(planChange, tf.planRequest(deployed, configured)), "planned_state", marked)
	tf.end()
	return schema, strings.Contains(string(tf.file("calls")), getSchema)
}

func TestSchemaCache(t *testing.T) {
	cache := t.TempDir()
	first, asked := schemaRun(t, "", cache)
	if second, askedAgain := schemaRun(t, "", cache); !asked || askedAgain || !bytes.Equal(first, second) {
		t.Fatalf("asked %v, then %v; the same reply: %v", asked, askedAgain, bytes.Equal(first, second))
	}
	entries := must(filepath.Glob(filepath.Join(cache, "*", "*")))
	if len(entries) != 1 || !bytes.Equal(slices.Concat(must(os.ReadFile(entries[0]))[8:], must(blockSchema())), first) {
		t.Fatalf("the cache should hold a checksum and upstream's schema alone: %v", entries)
	}

	if err := os.Truncate(entries[0], 40); err != nil {
		t.Fatal(err)
	}
	_, asked = schemaRun(t, "", cache)
	if _, askedAgain := schemaRun(t, "", cache); !asked || askedAgain {
		t.Errorf("a corrupt entry should be fetched once: asked %v, then %v", asked, askedAgain)
	}
	if _, asked := schemaRun(t, "", filepath.Join(entries[0], "not a folder")); !asked {
		t.Error("an unusable cache should be a miss")
	}
}

func TestACachedSchemaNeedsNoUpstreamProcess(t *testing.T) {
	cache := t.TempDir()
	schemaRun(t, "", cache)
	tf := launch(t, "", "RUNSHIM_CACHE_DIR="+cache)
	tf.raw(getSchema, nil)
	if tf.end(); len(tf.file("pid")) > 0 {
		t.Error("upstream was started")
	}
}

func TestAnUpstreamThatNeedsTheSchemaCallGetsIt(t *testing.T) {
	cache := t.TempDir()
	for range 2 {
		if _, asked := schemaRun(t, needsSchema, cache); !asked {
			t.Error("the call did not arrive")
		}
	}
}
