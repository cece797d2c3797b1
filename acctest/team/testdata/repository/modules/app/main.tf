variable "name" {
  type = string
}

resource "google_cloud_run_v2_service" "this" {
  name     = var.name
  location = "us-central1"

  template {
    containers {
      image = "example.com/app:1"
    }
  }

  lifecycle {
    ignore_changes = [
      client,
      client_version,
      template[0].revision,
      template[0].containers[0].name,
      template[0].containers[0].image,
    ]
  }
}
