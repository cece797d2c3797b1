provider "google" {
  runshim {
    allow { fields = ["env.*"] }
    share {
      fields = ["image"]
      names  = ["api"]
    }
  }
}

resource "google_cloud_run_v2_service" "this" {
  for_each = toset(["api", "gone", "quiet", "unlisted", "web"])
  name     = each.key
  location = "us-central1"

  template {
    scaling {
      min_instance_count = 1
      max_instance_count = 5
    }
    containers {
      image = "gcr.io/demo/app:1"
      env {
        name  = "MODE"
        value = "strict"
      }
    }
  }
}
