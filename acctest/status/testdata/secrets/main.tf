# Each secret has "hush" in it, as has each value that a test rotates one to.

provider "google" {
  runshim {
    share {
      fields = ["*"]
    }
  }
}

variable "secret" {
  sensitive = true
  default   = "hush-variable"
}

locals {
  # The plan has this text nowhere but in the resources, so only marks can hide it.
  derived = sensitive("hush-${substr(sha1("derived"), 0, 6)}")
  env = {
    rotated = [["PLAIN", "plain-1"], ["TOKEN", "${local.derived}-a"]]
    shifted = [["FIRST", "first"], ["TOKEN", "${local.derived}-b"], ["LAST", "last"]]
    removed = [["PLAIN", "plain-1"], ["TOKEN", "${local.derived}-c"]]
    named   = [[replace("${local.derived}-d", "-", "_"), "plain-1"]]
    copied  = []

    variable = [["COMPUTED", upper("computed")], ["TOKEN", var.secret]]
  }
}

resource "google_cloud_run_v2_service" "env" {
  for_each = toset(["rotated", "shifted", "removed", "named", "copied", "variable"])
  name     = each.key
  location = "us-central1"

  template {
    containers {
      image = "gcr.io/demo/app:1"
      dynamic "env" {
        for_each = range(length(local.env[each.key]))
        content {
          name  = local.env[each.key][env.value][0]
          value = local.env[each.key][env.value][1]
        }
      }
    }
  }
}

resource "google_cloud_run_v2_service" "others" {
  name     = "others"
  location = "us-central1"
  labels   = { plain = "label-1", rotated = "${local.derived}-e", removed = "${local.derived}-f" }

  template {
    revision    = "others-${local.derived}"
    annotations = sensitive({ "hush-key" = "hush-in-a-map" })
    containers {
      image = "gcr.io/demo/${local.derived}:1"
      args  = ["--token", "${local.derived}-g"]
    }
  }
}

resource "google_cloud_run_service" "v1" {
  name     = "v1"
  location = "us-central1"

  template {
    spec {
      containers {
        image = "gcr.io/demo/app:1"
        env {
          name  = "TOKEN"
          value = "${local.derived}-h"
        }
      }
    }
  }
}
