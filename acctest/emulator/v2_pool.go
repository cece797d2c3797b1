package emulator

import (
	"cmp"
	"errors"

	"cloud.google.com/go/run/apiv2/runpb"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"google.golang.org/protobuf/types/known/timestamppb"
)

// workerPool handles scaling apart from the rest: the provider reads and writes
// a mode and bounds that runpb.WorkerPoolScaling lacks and a service's has.
func (w write) workerPool(body []byte) ([]byte, revisions, error) {
	scaling, err := w.poolScaling(gjson.GetBytes(body, "scaling"))
	if err != nil {
		return nil, nil, err
	}
	if body, err = sjson.DeleteBytes(body, "scaling"); err != nil {
		return nil, nil, err
	}
	p := &runpb.WorkerPool{}
	if err := decodeV2(body, p); err != nil {
		return nil, nil, err
	}
	t := p.GetTemplate()
	if err := errors.Join(w.checkVersion(p.Etag), checkKeys(p, t), w.admitRuntime(t)); err != nil {
		return nil, nil, err
	}
	t.ServiceAccount = cmp.Or(t.ServiceAccount, DefaultServiceAccount)
	revisions, err := w.reviseV2(t.Revision, t)
	if err != nil {
		return nil, nil, err
	}

	if len(p.InstanceSplits) == 0 {
		p.InstanceSplits = []*runpb.InstanceSplit{{Type: runpb.InstanceSplitAllocationType_INSTANCE_SPLIT_ALLOCATION_TYPE_LATEST, Percent: 100}}
	}
	targets := each(p.InstanceSplits, func(s *runpb.InstanceSplit) target { return target{revision: s.Revision, percent: int64(s.Percent)} })
	if err := revisions.checkTargets(targets); err != nil {
		return nil, nil, err
	}
	p.LaunchStage = matureStage(p.LaunchStage)

	p.Name, p.Uid, p.Etag = w.fullName(), w.uid(), w.version(w.stamp)
	p.Generation, p.ObservedGeneration = w.generation, w.generation
	p.CreateTime, p.UpdateTime = timestamppb.New(created), timestamppb.New(w.now())
	p.Creator, p.LastModifier, p.TerminalCondition = w.creator, w.modifier, w.succeeded("Ready")
	stored, err := w.encodeV2(p)
	if err != nil {
		return nil, nil, err
	}
	stored, err = sjson.SetRawBytes(stored, "scaling", scaling)
	return stored, revisions, err
}

func (w write) poolScaling(sent gjson.Result) ([]byte, error) {
	scaling := &runpb.ServiceScaling{}
	if sent.Type != gjson.Null {
		if err := decodeV2([]byte(sent.Raw), scaling); err != nil {
			return nil, err
		}
	}
	scaling.ScalingMode = cmp.Or(scaling.ScalingMode, runpb.ServiceScaling_MANUAL)
	return w.encodeV2(scaling)
}
