provider "google" {
  alias = "batch"
}

resource "google_cloud_run_v2_job" "report" {
  provider = google.batch
  name     = "report"
  location = "us-central1"

  template {
    template {
      containers {
        image = "example.com/app:1"
      }
    }
  }

  lifecycle {
    ignore_changes = [template[0].template[0].containers[0].image]
  }
}
