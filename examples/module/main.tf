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
}

# The module knows nothing of runshim: .runshim.hcl reaches inside it.
module "api" {
  source = "./modules/app"

  name   = "api"
  image  = "us-docker.pkg.dev/cloudrun/container/hello"
  memory = var.memory
}
