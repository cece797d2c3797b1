package emulator

import (
	"cmp"
	"errors"

	"cloud.google.com/go/run/apiv2/runpb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
)

func (w write) service(body []byte) ([]byte, revisions, error) {
	s := &runpb.Service{}
	if err := decodeV2(body, s); err != nil {
		return nil, nil, err
	}
	t := s.GetTemplate()
	if w.ProbeLabel {
		delete(t.GetLabels(), probeTypeKey)
	}
	if err := errors.Join(w.checkVersion(s.Etag), checkKeys(s, t), w.admitRuntime(t)); err != nil {
		return nil, nil, err
	}
	if err := w.fillServiceTemplate(t); err != nil {
		return nil, nil, err
	}
	revisions, err := w.reviseV2(t.Revision, t)
	if err != nil {
		return nil, nil, err
	}

	if len(s.Traffic) == 0 {
		s.Traffic = []*runpb.TrafficTarget{{Type: runpb.TrafficTargetAllocationType_TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST, Percent: 100}}
	}
	targets := each(s.Traffic, func(t *runpb.TrafficTarget) target { return target{t.Revision, int64(t.Percent), t.Tag} })
	if err := revisions.checkTargets(targets); err != nil {
		return nil, nil, err
	}
	s.Ingress = cmp.Or(s.Ingress, runpb.IngressTraffic_INGRESS_TRAFFIC_ALL)
	s.LaunchStage = matureStage(s.LaunchStage)
	if maximum, _ := w.defaultMaximums(); maximum > 0 && s.Scaling.GetScalingMode() != runpb.ServiceScaling_MANUAL {
		s.Scaling = cmp.Or(s.Scaling, &runpb.ServiceScaling{})
		s.Scaling.MaxInstanceCount = cmp.Or(s.Scaling.MaxInstanceCount, maximum)
	}

	s.Name, s.Uid, s.Etag = w.fullName(), w.uid(), w.version(w.stamp)
	s.Generation, s.ObservedGeneration = w.generation, w.generation
	s.CreateTime, s.UpdateTime = timestamppb.New(created), timestamppb.New(w.now())
	s.Creator, s.LastModifier, s.TerminalCondition = w.creator, w.modifier, w.succeeded("Ready")
	s.Conditions = each([]string{"RoutesReady", "ConfigurationsReady"}, w.succeeded)
	s.Uri, s.Urls = w.url(), w.urls()
	stored, err := w.encodeV2(s)
	return stored, revisions, err
}

func (w write) fillServiceTemplate(t *runpb.RevisionTemplate) error {
	t.Timeout = cmp.Or(t.Timeout, &durationpb.Duration{Seconds: defaultTimeoutSeconds})
	t.MaxInstanceRequestConcurrency = cmp.Or(t.MaxInstanceRequestConcurrency, defaultConcurrency)
	t.ServiceAccount = cmp.Or(t.ServiceAccount, DefaultServiceAccount)
	if _, maximum := w.defaultMaximums(); maximum > 0 {
		t.Scaling = cmp.Or(t.Scaling, &runpb.RevisionScaling{})
		t.Scaling.MaxInstanceCount = cmp.Or(t.Scaling.MaxInstanceCount, maximum)
	}

	ingress, err := ingressContainer(t.Containers, func(c *runpb.Container) bool { return len(c.Ports) > 0 })
	if err != nil {
		return err
	}
	if len(ingress.Ports) == 0 {
		ingress.Ports = []*runpb.ContainerPort{{}}
	}
	port := ingress.Ports[0]
	port.Name, port.ContainerPort = cmp.Or(port.Name, defaultPortName), cmp.Or(port.ContainerPort, defaultPort)
	ingress.StartupProbe = cmp.Or(ingress.StartupProbe, &runpb.Probe{
		TimeoutSeconds: defaultProbeSeconds, PeriodSeconds: defaultProbeSeconds, FailureThreshold: 1,
		ProbeType: &runpb.Probe_TcpSocket{TcpSocket: &runpb.TCPSocketAction{Port: port.ContainerPort}},
	})
	if probe := ingress.StartupProbe; w.ProbeLabel {
		t.Labels = with(t.Labels, map[string]string{probeTypeKey: probeType(probe.GetTcpSocket() != nil, int64(probe.PeriodSeconds))})
	}
	return nil
}
