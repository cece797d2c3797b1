package emulator

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	run "google.golang.org/api/run/v1"
)

const (
	serviceGroup = "serving.knative.dev/v1"

	launchStageKey     = "run.googleapis.com/launch-stage"
	serviceMaximumKey  = "run.googleapis.com/maxScale"
	templateMaximumKey = "autoscaling.knative.dev/maxScale"
	connectorKey       = "run.googleapis.com/vpc-access-connector"
	gpuRedundancyKey   = "run.googleapis.com/gpu-zonal-redundancy-disabled"
)

func (w write) serviceV1(body []byte) ([]byte, revisions, error) {
	s, err := decodeStrictly[run.Service](body)
	if err != nil {
		return nil, nil, err
	}
	if s.ApiVersion != serviceGroup || s.Kind != "Service" || s.Spec == nil || s.Spec.Template == nil || s.Spec.Template.Spec == nil {
		return nil, nil, invalid("The body must be a Service of %s with spec.template.spec.", serviceGroup)
	}
	t := s.Spec.Template
	if err := errors.Join(w.admitMetadata(s.Metadata, serviceGroup, "services"), w.admitContainersV1(t.Spec)); err != nil {
		return nil, nil, err
	}
	if err := w.fillTemplateV1(t); err != nil {
		return nil, nil, err
	}
	matureStageV1(s.Metadata.Annotations)
	if maximum, _ := w.defaultMaximums(); maximum > 0 {
		s.Metadata.Annotations = with(map[string]string{serviceMaximumKey: fmt.Sprint(maximum)}, s.Metadata.Annotations)
	}
	template, err := json.Marshal(t)
	if err != nil {
		return nil, nil, err
	}
	revisions, err := w.revise(t.Metadata.Name, template)
	if err != nil {
		return nil, nil, err
	}

	if len(s.Spec.Traffic) == 0 {
		s.Spec.Traffic = []*run.TrafficTarget{{LatestRevision: true, Percent: 100}}
	}
	targets := each(s.Spec.Traffic, func(t *run.TrafficTarget) target { return target{t.RevisionName, t.Percent, t.Tag} })
	if err := revisions.checkTargets(targets); err != nil {
		return nil, nil, err
	}
	s.Status = &run.ServiceStatus{
		Conditions:         w.readyV1("ConfigurationsReady", "RoutesReady"),
		Address:            &run.Addressable{Url: w.url()},
		ObservedGeneration: w.generation,
		Url:                w.url(),
	}
	stored, err := json.Marshal(s)
	return stored, revisions, err
}

func (w write) admitContainersV1(spec *run.RevisionSpec) error {
	volumeName := func(v *run.Volume) string { return v.Name }
	mountName := func(m *run.VolumeMount) string { return m.Name }
	unmounted, err := checkContainers(each(spec.Containers, func(c *run.Container) container {
		return container{c.Name, c.Image, each(c.Env, func(v *run.EnvVar) string { return v.Name }), each(c.VolumeMounts, mountName)}
	}), each(spec.Volumes, volumeName))
	if err != nil {
		return err
	}
	if unmounted {
		spec.Containers[0].VolumeMounts = append(spec.Containers[0].VolumeMounts, &run.VolumeMount{Name: cloudSQLVolume, MountPath: cloudSQLPath})
	}
	cloudSQLLast(spec.Volumes, volumeName)
	for _, c := range spec.Containers {
		cloudSQLLast(c.VolumeMounts, mountName)
		if i := slices.IndexFunc(c.VolumeMounts, func(m *run.VolumeMount) bool { return m.Name == cloudSQLVolume }); i >= 0 {
			c.VolumeMounts[i].MountPath = cloudSQLPath
		}
		c.Resources = cmp.Or(c.Resources, &run.ResourceRequirements{})
		c.Resources.Limits = w.limits(c.Resources.Limits, len(spec.Containers))
		fillProbeV1(c.StartupProbe, c.Ports)
		fillProbeV1(c.LivenessProbe, c.Ports)
	}
	return nil
}

func fillProbeV1(p *run.Probe, ports []*run.ContainerPort) {
	if p == nil {
		return
	}
	p.TimeoutSeconds = cmp.Or(p.TimeoutSeconds, probeTimeoutSeconds)
	p.PeriodSeconds = cmp.Or(p.PeriodSeconds, probePeriodSeconds)
	p.FailureThreshold = cmp.Or(p.FailureThreshold, probeFailureThreshold)
	var port int64
	if len(ports) > 0 {
		port = ports[0].ContainerPort
	}
	switch {
	case p.HttpGet != nil:
		p.HttpGet.Port = cmp.Or(p.HttpGet.Port, port, defaultPort)
	case p.TcpSocket != nil:
		p.TcpSocket.Port = cmp.Or(p.TcpSocket.Port, port, defaultPort)
	case p.Grpc != nil:
		p.Grpc.Port = cmp.Or(p.Grpc.Port, port, defaultPort)
	}
}

// matureStageV1 is matureStage for v1, which leaves GA out.
func matureStageV1(annotations map[string]string) {
	if annotations[launchStageKey] == "ALPHA" {
		annotations[launchStageKey] = "BETA"
	} else {
		delete(annotations, launchStageKey)
	}
}

func (w write) fillTemplateV1(t *run.RevisionTemplate) error {
	spec := t.Spec
	spec.TimeoutSeconds = cmp.Or(spec.TimeoutSeconds, defaultTimeoutSeconds)
	spec.ServiceAccountName = cmp.Or(spec.ServiceAccountName, DefaultServiceAccount)

	ingress, err := ingressContainer(spec.Containers, func(c *run.Container) bool { return len(c.Ports) > 0 })
	if err != nil {
		return err
	}
	spec.ContainerConcurrency = cmp.Or(spec.ContainerConcurrency, defaultConcurrencyV1(ingress.Resources.Limits["cpu"]))
	if len(ingress.Ports) == 0 {
		ingress.Ports = []*run.ContainerPort{{}}
	}
	port := ingress.Ports[0]
	port.Name, port.ContainerPort = cmp.Or(port.Name, defaultPortName), cmp.Or(port.ContainerPort, defaultPort)

	t.Metadata = cmp.Or(t.Metadata, &run.ObjectMeta{})
	defaults := map[string]string{}
	if w.Year2020 {
		defaults["run.googleapis.com/sandbox"] = "gvisor"
	}
	if _, maximum := w.defaultMaximums(); maximum > 0 {
		defaults[templateMaximumKey] = fmt.Sprint(maximum)
	}
	if w.ZoneKeys && slices.ContainsFunc(spec.Containers, func(c *run.Container) bool { return c.Resources.Limits["nvidia.com/gpu"] != "" }) {
		defaults[gpuRedundancyKey] = "false"
	}
	t.Metadata.Annotations = with(defaults, t.Metadata.Annotations)
	if connector, ok := t.Metadata.Annotations[connectorKey]; ok {
		t.Metadata.Annotations[connectorKey] = w.connector(connector)
	}
	if w.Year2020 {
		return nil
	}
	ingress.StartupProbe = cmp.Or(ingress.StartupProbe, &run.Probe{
		TimeoutSeconds: defaultProbeSeconds, PeriodSeconds: defaultProbeSeconds, FailureThreshold: 1,
		TcpSocket: &run.TCPSocketAction{Port: port.ContainerPort},
	})
	probe := ingress.StartupProbe
	t.Metadata.Labels = with(t.Metadata.Labels, map[string]string{probeTypeKey: probeType(probe.TcpSocket != nil, probe.PeriodSeconds)})
	return nil
}
