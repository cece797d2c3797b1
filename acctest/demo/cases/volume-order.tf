resource "google_cloud_run_v2_service" "api" {
  name     = "api"
  location = "us-central1"
  template {
    containers {
      image = "example.com/app:1"
      volume_mounts {
        name       = "cloudsql"
        mount_path = "/cloudsql"
      }
      volume_mounts {
        name       = "website"
        mount_path = "/website"
      }
    }
    volumes {
      name = "cloudsql"
      cloud_sql_instance {
        instances = ["demo-project:us-central1:db"]
      }
    }
    volumes {
      name = "website"
      gcs {
        bucket = "website"
      }
    }
  }
}
