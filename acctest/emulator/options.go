package emulator

// Options choose between behaviours that the API has been seen, or reported, to have.
type Options struct {
	// Year2020 gives the defaults of 2020, and none of the keys that the server began adding later.
	Year2020 bool
	// Respell returns whole CPUs in thousandths and whole gibibytes as Gi.
	Respell bool
	// ServiceMaximum puts a default maximum of 20 instances on the service, and none on its template.
	ServiceMaximum bool
	// DropEmptyBlocks leaves out of v2 replies a block that holds only zeros.
	DropEmptyBlocks bool
	// ShortConnector returns a VPC connector's full name as its last part.
	ShortConnector bool
	// ZoneKeys adds, on v1, the label satisfiesPzs and, with a GPU, the annotation gpu-zonal-redundancy-disabled.
	ZoneKeys bool
	// ActionDropsLabel makes GitHub's deploy action remove the label goog-terraform-provisioned.
	ActionDropsLabel bool
	// SortedInstances returns a volume's Cloud SQL instances sorted, whatever order was sent.
	SortedInstances bool
	// ProbeLabel shows the label startupProbeType on a v2 service's template too, and accepts it there.
	ProbeLabel bool

	// Each of these contradicts something that Google does not document, and that the emulator otherwise assumes.

	// KeepsOmitted makes a client's update keep each field that it omits, as an update mask would.
	KeepsOmitted bool
	// UncountedWrites makes a write of the description alone move the etag and the update time, but not the generation.
	UncountedWrites bool
	// UncountedNoOps makes an update that changes nothing leave the object as it is, with its generation.
	UncountedNoOps bool
	// UnmovedEtag makes a write that leaves the template as it was leave the v2 etag too.
	UnmovedEtag bool
	// IgnoresEtag makes a v2 update land whatever its etag.
	IgnoresEtag bool
	// RefusesSentBack answers 400 to a client's update that holds an output-only field, or a future one.
	RefusesSentBack bool
}
