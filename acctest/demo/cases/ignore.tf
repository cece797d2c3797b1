resource "google_cloud_run_v2_service" "api" {
  name        = "api"
  location    = "us-central1"
  annotations = { "runshim/ignore" = "env.DYNAMIC_BAR" }
  template {
    containers {
      image = "example.com/app:1"
      env {
        name  = "STATIC_FOO"
        value = "terraform"
      }
      env {
        name  = "DYNAMIC_BAR"
        value = "initial"
      }
    }
  }
}
