terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = ">= 6.0"
    }
  }
}

variable "project" {
  type = string
}

variable "timeout" {
  default = "30s"
}

provider "google" {
  project = var.project
}

resource "google_cloud_run_v2_service" "web" {
  name                = "web"
  location            = "us-central1"
  deletion_protection = false

  # A rollout moves the traffic, and a scheduler the instance counts.
  # The values below are those that the service starts with.
  annotations = { "runshim/ignore" = "image, traffic, scaling" }

  traffic {
    type    = "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST"
    percent = 100
  }

  template {
    timeout = var.timeout

    scaling {
      min_instance_count = 0
      max_instance_count = 10
    }

    containers {
      image = "us-docker.pkg.dev/cloudrun/container/hello"
    }
  }
}
