package normalize

import (
	"runshim/normalize/cloudrun"
	"runshim/normalize/lists"
)

// SavesRecordSummary is the summary of the warning on an update that only saves the record.
const SavesRecordSummary = "runshim only saves its record of this resource"

// warnings returns those on the finished plan of an update that come from no rule and no list's decision.
func (p *plan) warnings() []Notice {
	return cloudrun.Notices(p.warnOfSavingRecord(), lists.WarnOfMisplacedList(p.Change))
}

func (p *plan) warnOfSavingRecord() *Notice {
	if !onlySavesRecord(p.Change) {
		return nil
	}
	return &Notice{
		Summary: SavesRecordSummary,
		Detail: "This update writes nothing to Cloud Run. It saves a record of the configuration in Terraform's state, " +
			"which runshim needs to tell your next edit from a deploy.",
	}
}
