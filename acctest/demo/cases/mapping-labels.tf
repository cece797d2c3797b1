provider "google" {
  default_labels = { team = "web" }
}

import {
  to = google_cloud_run_domain_mapping.www
  id = "locations/us-central1/namespaces/demo-project/domainmappings/www.example.com"
}

resource "google_cloud_run_domain_mapping" "www" {
  name     = "www.example.com"
  location = "us-central1"
  metadata {
    namespace = "demo-project"
  }
  spec {
    route_name = "api"
  }
}
