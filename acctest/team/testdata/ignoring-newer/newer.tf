# What the small upstream lacks.

resource "google_cloud_run_v2_service" "scaled" {
  name     = "scaled"
  location = "us-central1"

  scaling { min_instance_count = 1 }

  template {
    service_account = var.account
    scaling { max_instance_count = 5 }
    containers { image = "example.com/app:1" }
  }

  lifecycle {
    ignore_changes = [scaling]
  }
}

resource "google_cloud_run_v2_worker_pool" "pool" {
  name     = "pool"
  location = "us-central1"

  scaling { manual_instance_count = 1 }

  template {
    service_account = var.account
    containers { image = "example.com/app:1" }
  }

  lifecycle {
    ignore_changes = [scaling, template[0].containers]
  }
}
