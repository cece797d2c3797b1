package status

import (
	"github.com/tidwall/gjson"

	"runshim/internal/tfcli"
)

func before(c tfcli.Change) marked { return newMarked(c.Before, c.BeforeSensitive) }
func after(c tfcli.Change) marked  { return newMarked(c.After, c.AfterSensitive) }

func objectOf(c tfcli.ResourceChange) object {
	return object{c.Type, gjson.GetBytes(c.Change.Before, "id").Str}
}
