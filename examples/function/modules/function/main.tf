variable "name" {
  type = string
}

variable "source_bucket" {
  type = string
}

variable "source_object" {
  type = string
}

variable "memory" {
  type = string
}

variable "environment" {
  type = map(string)
}

resource "google_cloudfunctions2_function" "this" {
  name     = var.name
  location = "us-central1"

  # Upstream does not read the source's bucket and object back, and it sends this
  # block whole. So after an edit of the runtime or the entry point, deploy again.
  build_config {
    runtime     = "nodejs22"
    entry_point = "hello"

    source {
      storage_source {
        bucket = var.source_bucket
        object = var.source_object
      }
    }
  }

  service_config {
    available_memory      = var.memory
    environment_variables = var.environment
  }
}
