resource "google_cloud_run_service" "v1" {
  name     = "v1${var.suffix}"
  location = "us-central1"

  dynamic "metadata" {
    for_each = var.labels == null && local.annotations == null ? [] : [1]
    content {
      labels      = var.labels
      annotations = local.annotations
    }
  }

  template {
    dynamic "metadata" {
      for_each = var.template_labels == null && var.template_annotations == null && var.revision == null ? [] : [1]
      content {
        name        = var.revision == null ? null : "v1-${var.revision}"
        labels      = var.template_labels
        annotations = var.template_annotations
      }
    }

    spec {
      service_account_name = var.service_account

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
              value_from {
                secret_key_ref {
                  name = lower(env.key)
                  key  = env.value
                }
              }
            }
          }
          dynamic "resources" {
            for_each = containers.value.limits[*]
            content {
              limits = resources.value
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
          secret {
            secret_name = lookup(var.volume_sources, volumes.value, volumes.value)
          }
        }
      }
    }
  }

  dynamic "traffic" {
    for_each = var.traffic
    content {
      latest_revision = traffic.key == "latest" ? true : null
      revision_name   = traffic.key == "latest" ? null : format("v1-%05d-rev", traffic.key)
      percent         = traffic.value
    }
  }

  dynamic "timeouts" {
    for_each = var.v1_update_timeout[*]
    content {
      update = timeouts.value
    }
  }
}
