provider "google" {}

module "api" {
  source = "../../modules/app"
  name   = "api-dev"
}
