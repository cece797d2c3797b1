package emulator

import (
	"cmp"
	"errors"

	"cloud.google.com/go/run/apiv2/runpb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

func (w write) job(body []byte) ([]byte, revisions, error) {
	j := &runpb.Job{}
	if err := decodeV2(body, j); err != nil {
		return nil, nil, err
	}
	task := j.GetTemplate().GetTemplate()
	if err := errors.Join(w.checkVersion(j.Etag), checkKeys(j, j.Template), w.admitRuntime(task)); err != nil {
		return nil, nil, err
	}
	j.Template.TaskCount = cmp.Or(j.Template.TaskCount, 1)
	if task.Retries == nil {
		task.Retries = &runpb.TaskTemplate_MaxRetries{MaxRetries: 3}
	}
	task.Timeout = cmp.Or(task.Timeout, &durationpb.Duration{Seconds: defaultJobTimeoutSeconds})
	task.ServiceAccount = cmp.Or(task.ServiceAccount, DefaultServiceAccount)
	task.ExecutionEnvironment = cmp.Or(task.ExecutionEnvironment, runpb.ExecutionEnvironment_EXECUTION_ENVIRONMENT_GEN2)
	j.LaunchStage = matureStage(j.LaunchStage)

	j.Name, j.Uid, j.Etag = w.fullName(), w.uid(), w.version(w.stamp)
	j.Generation, j.ObservedGeneration = w.generation, w.generation
	j.CreateTime, j.UpdateTime = timestamppb.New(created), timestamppb.New(w.now())
	j.Creator, j.LastModifier, j.TerminalCondition = w.creator, w.modifier, w.succeeded("Ready")
	j.LatestCreatedExecution = &runpb.ExecutionReference{}
	stored, err := w.encodeV2(j)
	return stored, nil, err
}
