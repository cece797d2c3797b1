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

variable "memory" {
  default = "512Mi"
}

provider "google" {
  project = var.project

  runshim { # Needs runshim. Run: runshim install
    allow { fields = ["env.*"] }
    share { fields = ["image"] }
  }
}

# The module knows nothing of runshim: the provider's lists reach inside it.
module "api" {
  source = "./modules/app"

  name   = "api"
  image  = "us-docker.pkg.dev/cloudrun/container/hello"
  memory = var.memory
}
