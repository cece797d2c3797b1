provider "google" {
  runshim {
    trusted_images = ["gcr.io/demo/*"]
    share { fields = ["image", "traffic"] }
  }
}

resource "google_cloud_run_v2_service" "this" {
  for_each = toset(["canary", "deployed", "failed", "mined", "rolled", "tainted"])
  name     = each.key
  location = "us-central1"
  template {
    containers { image = "gcr.io/demo/app:1" }
  }
  traffic {
    type    = "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST"
    percent = 100
  }
}

resource "google_cloud_run_v2_job" "job" {
  name     = "job"
  location = "us-central1"
  template {
    template {
      containers { image = "gcr.io/demo/app:1" }
    }
  }
}

resource "google_cloud_run_v2_worker_pool" "pool" {
  name     = "pool"
  location = "us-central1"
  template {
    containers { image = "gcr.io/demo/app:1" }
  }
}

resource "google_cloud_run_service" "v1" {
  name     = "v1"
  location = "us-central1"
  template {
    spec {
      containers { image = "gcr.io/demo/app:1" }
    }
  }
}
