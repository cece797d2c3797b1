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
      dynamic "env" {
        for_each = var.edited ? { LOG_LEVEL = "debug" } : {}
        content {
          name  = env.key
          value = env.value
        }
      }
      dynamic "env" {
        for_each = { API_KEY = "api-key", DB_PASSWORD = "db-password" }
        content {
          name = env.key
          value_source {
            secret_key_ref {
              secret  = env.value
              version = "latest"
            }
          }
        }
      }
    }
  }
}
