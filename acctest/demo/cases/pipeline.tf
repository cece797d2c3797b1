variable "edited" {
  type    = bool
  default = false
}

resource "google_cloud_run_v2_service" "api" {
  name     = "api"
  location = "us-central1"
  template {
    containers {
      image = "example.com/app:1"
      resources {
        limits = { memory = var.edited ? "1Gi" : "512Mi" }
      }
    }
  }
}
