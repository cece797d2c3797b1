variable "account" {
  default = "app@example.com"
}

resource "google_cloud_run_v2_service" "deployed" {
  name     = "deployed"
  location = "us-central1"

  template {
    service_account = var.account
    containers { image = "example.com/app:1" }
  }

  lifecycle {
    ignore_changes = [
      client,
      client_version,
      labels["commit-sha"],
      labels["managed-by"],
      template[0].revision,
      template[0].labels,
      template[0].containers[0].name,
      template[0].containers[0].image,
    ]
  }
}

resource "google_cloud_run_v2_service" "plain" {
  name     = "plain"
  location = "us-central1"

  template {
    containers { image = "example.com/app:1" }
  }
}

resource "google_cloud_run_v2_service" "sidecar" {
  name     = "sidecar"
  location = "us-central1"

  template {
    containers {
      name  = "app"
      image = "example.com/app:1"
      ports { container_port = 8080 }
    }
    containers {
      name  = "proxy"
      image = "example.com/proxy:1"
    }
  }

  lifecycle {
    ignore_changes = [template[0].containers[0].image]
  }
}

resource "google_cloud_run_v2_service" "paths" {
  name     = "paths"
  location = "us-central1"
  ingress  = "INGRESS_TRAFFIC_ALL"
  labels   = { owner = "us" }

  template {
    service_account = var.account
    scaling { max_instance_count = 5 }
    containers {
      image = "example.com/app:1"
      env {
        name  = "MODE"
        value = "ours"
      }
      resources {
        limits = { cpu = "1", memory = "512Mi" }
      }
    }
  }

  lifecycle {
    ignore_changes = [
      ingress,
      labels["owner"],
      template[0].annotations,
      template[0].scaling[0].min_instance_count,
      template[0].containers[0].args,
      template[0].containers[0].env,
      template[0].containers[0].resources[0].limits["memory"],
    ]
  }
}

resource "google_cloud_run_v2_service" "blocks" {
  name        = "blocks"
  location    = "us-central1"
  labels      = { owner = "us" }
  annotations = { note = "ours" }

  traffic {
    type    = "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST"
    percent = 100
  }

  template {
    service_account = var.account
    containers { image = "example.com/app:1" }
  }

  lifecycle {
    ignore_changes = [labels, annotations, traffic, template[0].scaling, template[0].vpc_access]
  }
}

resource "google_cloud_run_v2_service" "all" {
  name     = "all"
  location = "us-central1"

  template {
    service_account = var.account
    containers { image = "example.com/app:1" }
  }

  lifecycle {
    ignore_changes = all
  }
}

resource "google_cloud_run_v2_service" "each" {
  for_each = toset(["a", "b"])
  name     = "each-${each.key}"
  location = "us-central1"

  template {
    service_account = var.account
    containers { image = "example.com/app:1" }
  }

  lifecycle {
    ignore_changes = [template[0].containers[0].image]
  }
}

resource "google_cloud_run_v2_job" "deployed" {
  name     = "deployed"
  location = "us-central1"

  template {
    task_count = 1
    template {
      service_account = var.account
      containers { image = "example.com/app:1" }
    }
  }

  lifecycle {
    ignore_changes = [
      client,
      client_version,
      template[0].labels,
      template[0].task_count,
      template[0].template[0].containers[0].name,
      template[0].template[0].containers[0].image,
    ]
  }
}

resource "google_cloud_run_service" "old" {
  name     = "old"
  location = "us-central1"

  template {
    metadata {
      annotations = { "autoscaling.knative.dev/maxScale" = "3" }
    }
    spec {
      service_account_name = var.account
      containers { image = "example.com/app:1" }
    }
  }

  lifecycle {
    ignore_changes = [
      metadata[0].annotations,
      template[0].metadata[0].name,
      template[0].metadata[0].labels["client.knative.dev/nonce"],
      template[0].metadata[0].annotations["autoscaling.knative.dev/maxScale"],
      template[0].metadata[0].annotations["client.knative.dev/user-image"],
      template[0].metadata[0].annotations["run.googleapis.com/client-name"],
      template[0].metadata[0].annotations["run.googleapis.com/client-version"],
      template[0].spec[0].containers[0].image,
    ]
  }
}

resource "google_cloud_run_v2_service" "argument" {
  name     = "argument"
  location = "us-central1"

  template {
    containers {
      image = "example.com/app:1"
      args  = ["--first", "--ours"]
    }
  }

  lifecycle {
    ignore_changes = [template[0].containers[0].args[0]]
  }
}
