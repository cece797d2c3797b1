# A stand-in for a module that you cannot edit.

variable "name" {
  type = string
}

variable "image" {
  type = string
}

variable "memory" {
  type = string
}

resource "google_cloud_run_v2_service" "service" {
  name                = var.name
  location            = "us-central1"
  deletion_protection = false

  template {
    containers {
      image = var.image
      resources {
        limits   = { memory = var.memory }
        cpu_idle = true
      }
    }
  }
}

resource "google_cloud_run_v2_job" "migrate" {
  name                = "${var.name}-migrate"
  location            = "us-central1"
  deletion_protection = false

  template {
    template {
      containers {
        image = var.image
        resources {
          limits = { memory = var.memory }
        }
      }
    }
  }
}
