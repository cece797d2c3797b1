package emulator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cloud.google.com/go/run/apiv2/runpb"
	"google.golang.org/genproto/googleapis/api"
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"
)

var v2Names = map[Kind]struct{ collection, message string }{
	Service:    {"services", "Service"},
	Job:        {"jobs", "Job"},
	WorkerPool: {"workerPools", "WorkerPool"},
}

func (w write) fullName() string {
	return fmt.Sprintf("projects/%s/locations/%s/%s/%s", w.ref.Project, w.ref.Location, v2Names[w.ref.Kind].collection, w.ref.Name)
}

// decodeV2 refuses unknown fields and enum values, as the API does.
func decodeV2(body []byte, message proto.Message) error {
	if err := protojson.Unmarshal(body, message); err != nil {
		return invalid("Invalid JSON payload received: %v", err)
	}
	for _, field := range outputOnlyFields(message) {
		message.ProtoReflect().Clear(field)
	}
	return nil
}

// outputOnlyFields returns the fields at the top of a message that only the server sets. It ignores them in a request.
func outputOnlyFields(message proto.Message) []protoreflect.FieldDescriptor {
	var outputOnly []protoreflect.FieldDescriptor
	fields := message.ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		behaviours, _ := proto.GetExtension(fields.Get(i).Options(), annotations.E_FieldBehavior).([]annotations.FieldBehavior)
		if slices.Contains(behaviours, annotations.FieldBehavior_OUTPUT_ONLY) {
			outputOnly = append(outputOnly, fields.Get(i))
		}
	}
	return outputOnly
}

func (o Options) encodeV2(message proto.Message) ([]byte, error) {
	o.dropZeros(message.ProtoReflect())
	spaced, err := protojson.Marshal(message)
	if err != nil {
		return nil, err
	}
	var compact bytes.Buffer
	err = json.Compact(&compact, spaced)
	return compact.Bytes(), err
}

// dropZeros clears the optional scalars that protojson would print though they
// are zero. A job's maxRetries stays, since its default is not zero.
func (o Options) dropZeros(message protoreflect.Message) {
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.IsMap():
		case field.Message() != nil && field.IsList():
			for i := range value.List().Len() {
				o.dropZeros(value.List().Get(i).Message())
			}
		case field.Message() != nil:
			o.dropZeros(value.Message())
			// One of several alternatives, such as emptyDir, means something even when it is empty.
			if o.DropEmptyBlocks && field.ContainingOneof() == nil && proto.Size(value.Message().Interface()) == 0 {
				message.Clear(field)
			}
		case !field.IsList() && field.Name() != "max_retries" && value.Equal(field.Default()):
			message.Clear(field)
		}
		return true
	})
}

func (w write) reviseV2(name string, template proto.Message) (revisions, error) {
	encoded, err := w.encodeV2(template)
	if err != nil {
		return nil, err
	}
	return w.revise(name, encoded)
}

var reservedNamespaces = []string{"run.googleapis.com", "cloud.googleapis.com", "serving.knative.dev", "autoscaling.knative.dev"}

func isReserved(key string) bool {
	namespace, _, qualified := strings.Cut(key, "/")
	return qualified && slices.Contains(reservedNamespaces, namespace)
}

type labelled interface {
	GetLabels() map[string]string
	GetAnnotations() map[string]string
}

func checkKeys(resource, template labelled) error {
	for _, keys := range []map[string]string{resource.GetLabels(), resource.GetAnnotations(), template.GetLabels(), template.GetAnnotations()} {
		for key := range keys {
			if isReserved(key) {
				return invalid("System labels and annotations are not supported in v2: %q.", key)
			}
		}
	}
	return nil
}

// matureStage supposes that the features in use need one stage less than was asked for.
func matureStage(sent api.LaunchStage) api.LaunchStage {
	if sent == api.LaunchStage_ALPHA {
		return api.LaunchStage_BETA
	}
	return api.LaunchStage_GA
}

// A runtime is the part of a template that services, jobs and pools have in common.
type runtime interface {
	GetContainers() []*runpb.Container
	GetVolumes() []*runpb.Volume
	GetVpcAccess() *runpb.VpcAccess
}

// admitRuntime checks containers and volumes, and fills in their defaults.
func (w write) admitRuntime(r runtime) error {
	containers, volumes := r.GetContainers(), r.GetVolumes()
	if access := r.GetVpcAccess(); access != nil {
		access.Connector = w.connector(access.Connector)
		for _, i := range access.NetworkInterfaces {
			var err error
			if i.Network, err = network(i.Network, i.Subnetwork); err != nil {
				return err
			}
		}
	}
	unmounted, err := checkContainers(each(containers, func(c *runpb.Container) container {
		return container{c.Name, c.Image, each(c.Env, (*runpb.EnvVar).GetName), each(c.VolumeMounts, (*runpb.VolumeMount).GetName)}
	}), each(volumes, (*runpb.Volume).GetName))
	if err != nil {
		return err
	}
	if unmounted {
		containers[0].VolumeMounts = append(containers[0].VolumeMounts, &runpb.VolumeMount{Name: cloudSQLVolume, MountPath: cloudSQLPath})
	}
	cloudSQLLast(volumes, (*runpb.Volume).GetName)
	if w.SortedInstances {
		for _, volume := range volumes {
			slices.Sort(volume.GetCloudSqlInstance().GetInstances())
		}
	}
	for _, c := range containers {
		cloudSQLLast(c.VolumeMounts, (*runpb.VolumeMount).GetName)
		c.Resources = cmp.Or(c.Resources, &runpb.ResourceRequirements{CpuIdle: w.ref.Kind == Service})
		c.Resources.Limits = w.limits(c.Resources.Limits, len(containers))
		for _, mount := range c.VolumeMounts {
			if mount.Name == cloudSQLVolume {
				mount.MountPath = cloudSQLPath
			}
		}
		fillProbe(c.StartupProbe, c.Ports)
		fillProbe(c.LivenessProbe, c.Ports)
	}
	return nil
}

func fillProbe(p *runpb.Probe, ports []*runpb.ContainerPort) {
	if p == nil {
		return
	}
	p.TimeoutSeconds = cmp.Or(p.TimeoutSeconds, probeTimeoutSeconds)
	p.PeriodSeconds = cmp.Or(p.PeriodSeconds, probePeriodSeconds)
	p.FailureThreshold = cmp.Or(p.FailureThreshold, probeFailureThreshold)
	var port int32
	if len(ports) > 0 {
		port = ports[0].ContainerPort
	}
	switch action := p.ProbeType.(type) {
	case *runpb.Probe_HttpGet:
		action.HttpGet.Port = cmp.Or(action.HttpGet.Port, port, defaultPort)
	case *runpb.Probe_TcpSocket:
		action.TcpSocket.Port = cmp.Or(action.TcpSocket.Port, port, defaultPort)
	case *runpb.Probe_Grpc:
		action.Grpc.Port = cmp.Or(action.Grpc.Port, port, defaultPort)
	}
}

func (w write) succeeded(condition string) *runpb.Condition {
	return &runpb.Condition{Type: condition, State: runpb.Condition_CONDITION_SUCCEEDED, LastTransitionTime: timestamppb.New(w.now())}
}
