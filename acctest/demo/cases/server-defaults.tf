resource "google_cloud_run_service" "api" {
  name     = "api"
  location = "us-central1"
  metadata {
    namespace = "demo-project"
  }
  template {
    spec {
      containers {
        image = "example.com/app:1"
      }
    }
  }
}
