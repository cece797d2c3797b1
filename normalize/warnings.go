package normalize

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/lists"
	"runshim/normalize/value"
)

// SavesRecordSummary is the summary of the warning on an update that only saves the record.
const SavesRecordSummary = "runshim only saves its record of this resource"

// warnings returns those on the finished plan of an update that come from no rule and no list's decision.
func (p *plan) warnings() []Notice {
	return cloudrun.Notices(p.warnOfSavingRecord(), p.warnOfUnreadyRevision(), p.warnOfNoTraffic(), lists.WarnOfMisplacedList(p.Change))
}

func (p *plan) warnOfSavingRecord() *Notice {
	if !onlySavesRecord(p.Change) {
		return nil
	}
	return &Notice{
		Summary: SavesRecordSummary,
		Detail: "Unless the plan replaces the resource, this update writes nothing to Cloud Run. It saves a record of the " +
			"configuration in Terraform's state, which runshim needs to tell your next edit from a deploy.",
	}
}

// warnOfUnreadyRevision leaves the server's reason out, since that may quote a sensitive value.
func (p *plan) warnOfUnreadyRevision() *Notice {
	if p.Shape.Readiness(p.State).IsReady() || !p.LastWrite.Record().MadeLatestRevision(p.Shape.Object(p.State)) {
		return nil
	}
	return &Notice{
		Summary: "runshim: the last applied revision is not ready",
		Detail: "Cloud Run has stored Terraform's last write, so a plan shows no difference there. But that write has not become ready, " +
			"and what runs is an earlier revision, or nothing. `runshim status` shows the server's reason.",
	}
}

// warnOfNoTraffic tells of a change to the template while traffic is pinned to earlier revisions.
func (p *plan) warnOfNoTraffic() *Notice {
	shares := p.Shape.Shares(p.Next)
	if shares == nil || shares[cloudrun.Latest] > 0 || p.Next == p.State || p.renames() {
		return nil
	}
	// A name that the configuration does not set is not sent.
	name := p.Config.At(p.Shape.Revision)
	changesTemplate := slices.ContainsFunc(p.Shape.ChangedSettings(p.State, p.Next), func(at value.Path) bool { return at[0] == p.Shape.Revision[0] })
	if !changesTemplate || !name.IsKnown() || shares[name.Text()] > 0 {
		return nil
	}
	return &Notice{
		Summary: "runshim: the new revision will get no traffic",
		Detail: "This update makes a new revision, but all traffic goes to earlier ones by name, as it does after a rollback. " +
			"So your change will not serve until someone sends traffic to the new revision, or to the latest.",
	}
}
