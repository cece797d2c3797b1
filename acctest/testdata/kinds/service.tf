resource "google_cloud_run_v2_service" "service" {
  name         = "service${var.suffix}"
  location     = "us-central1"
  labels       = var.labels
  annotations  = local.annotations
  launch_stage = var.launch_stage
  client       = var.client
  description  = var.description

  template {
    labels          = var.template_labels
    annotations     = var.template_annotations
    revision        = var.revision == null ? null : "service-${var.revision}"
    service_account = var.service_account

    dynamic "scaling" {
      for_each = var.scaling[*]
      content {
        min_instance_count = scaling.value.min
        max_instance_count = scaling.value.max
      }
    }

    dynamic "containers" {
      for_each = local.containers
      content {
        name    = containers.value.name
        image   = containers.value.image
        args    = containers.value.args
        command = containers.value.command

        dynamic "env" {
          for_each = containers.value.env
          content {
            name  = env.key
            value = env.value
          }
        }
        dynamic "env" {
          for_each = containers.value.secrets
          content {
            name = env.key
            value_source {
              secret_key_ref {
                secret  = lower(env.key)
                version = env.value
              }
            }
          }
        }
        dynamic "resources" {
          for_each = containers.value.limits[*]
          content {
            limits   = resources.value
            cpu_idle = var.cpu_idle
          }
        }
        dynamic "ports" {
          for_each = containers.value.port[*]
          content {
            container_port = ports.value
          }
        }
        dynamic "volume_mounts" {
          for_each = containers.value.mounts
          content {
            name       = volume_mounts.value
            mount_path = lookup(var.mount_paths, volume_mounts.value, "/${volume_mounts.value}")
          }
        }
      }
    }

    dynamic "volumes" {
      for_each = var.volumes
      content {
        name = volumes.value
        dynamic "cloud_sql_instance" {
          for_each = volumes.value == "cloudsql" ? [1] : []
          content {
            instances = [lookup(var.volume_sources, "cloudsql", "demo-project:us-central1:db")]
          }
        }
        dynamic "secret" {
          for_each = volumes.value == "cloudsql" ? [] : [1]
          content {
            secret = lookup(var.volume_sources, volumes.value, volumes.value)
          }
        }
      }
    }
  }

  dynamic "traffic" {
    for_each = var.traffic
    content {
      type     = "TRAFFIC_TARGET_ALLOCATION_TYPE_${traffic.key == "latest" ? "LATEST" : "REVISION"}"
      revision = traffic.key == "latest" ? null : format("service-%05d-rev", traffic.key)
      percent  = traffic.value
    }
  }
}
