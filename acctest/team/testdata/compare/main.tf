locals {
  lists = { "runshim/allow" = "env.*", "runshim/share" = "image" }
}

resource "google_cloud_run_v2_service" "this" {
  for_each    = { adopted = local.lists, listed = local.lists, learned = null }
  name        = each.key
  location    = "us-central1"
  annotations = each.value

  template {
    containers { image = "example.com/app:1" }
  }
}
