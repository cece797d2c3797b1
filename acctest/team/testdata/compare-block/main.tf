provider "google" {
  runshim {
    share {
      fields = ["image"]
      names  = ["listed"]
    }
    ignore {
      types  = ["google_cloud_scheduler_job"]
      fields = ["paused"]
    }
  }
}

resource "google_cloud_run_v2_service" "this" {
  for_each = toset(["listed", "unlisted"])
  name     = each.key
  location = "us-central1"

  template {
    containers { image = "example.com/app:1" }
  }
}
