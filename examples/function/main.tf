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

variable "source_bucket" {
  type = string
}

variable "source_object" {
  default = "hello.zip"
}

variable "memory" {
  default = "256M"
}

provider "google" {
  project = var.project

  runshim { # Needs runshim. Run: runshim install
    ignore {
      types  = ["google_cloudfunctions2_function"]
      fields = ["build_config.source", "service_config.environment_variables[\"RELEASE_*\"]"]
    }
  }
}

# The module knows nothing of runshim. The source and RELEASE_ID below are those
# that the function starts with; after that, the pipeline owns them.
module "hello" {
  source = "./modules/function"

  name          = "hello"
  source_bucket = var.source_bucket
  source_object = var.source_object
  memory        = var.memory
  environment   = { MODE = "prod", RELEASE_ID = "1" }
}
