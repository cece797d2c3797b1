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

variable "log_level" {
  default = "info"
}

provider "google" {
  project = var.project
}

resource "google_cloud_run_v2_service" "api" {
  name                = "api"
  location            = "us-central1"
  deletion_protection = false

  # The pipeline owns these. Terraform owns the rest.
  annotations = { "runshim/ignore" = "image, env.RELEASE, env.OTEL_*" }

  template {
    containers {
      # Used when the service is created, and never again.
      image = "us-docker.pkg.dev/cloudrun/container/hello"

      env {
        name  = "LOG_LEVEL"
        value = var.log_level
      }
    }
  }
}
