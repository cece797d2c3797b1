# There is no runshim block, so nothing here is protected.

resource "google_cloud_run_v2_service" "some" {
  name     = "some"
  location = "us-central1"
  labels   = { team = "a" }
  template {
    containers {
      image = "gcr.io/demo/${lower("APP")}:1"
      env {
        name  = "MODE"
        value = "strict"
      }
    }
  }
  lifecycle {
    ignore_changes = [
      client, client_version, labels, traffic, template[0].revision, template[0].labels, template[0].scaling,
      template[0].containers[0].name, template[0].containers[0].image, template[0].containers[0].env,
    ]
  }
}

resource "google_cloud_run_v2_service" "all" {
  name     = "all"
  location = "us-central1"
  template {
    containers {
      image = "gcr.io/demo/app:1"
      startup_probe {
        http_get {}
      }
    }
  }
  lifecycle { ignore_changes = all }
}

resource "google_cloud_run_v2_job" "all" {
  name     = "job"
  location = "us-central1"
  template {
    template {
      containers { image = "gcr.io/demo/app:1" }
    }
  }
  lifecycle { ignore_changes = all }
}

resource "google_cloud_run_service" "all" {
  name     = "v1"
  location = "us-central1"
  template {
    spec {
      containers { image = "gcr.io/demo/app:1" }
    }
  }
  lifecycle { ignore_changes = all }
}
