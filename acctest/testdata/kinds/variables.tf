# One set of inputs for a resource of each kind. A scenario picks kinds with
# `use` and gives values with `set`. What is left unset is not configured.

variable "suffix" {
  description = "What follows the kind in each resource's name. A change renames it."
  default     = ""
}

variable "image" {
  default = "example.com/app:1"
}

variable "container_name" {
  type    = string
  default = null
}

variable "args" {
  type    = list(string)
  default = null
}

variable "command" {
  type    = list(string)
  default = null
}

variable "env" {
  description = "Plain variables. They come first, sorted by name."
  type        = map(string)
  default     = {}
}

variable "secrets" {
  description = "Variables backed by secrets, with each secret's version."
  type        = map(string)
  default     = {}
}

variable "limits" {
  type    = map(string)
  default = null
}

variable "port" {
  description = "The app's, on the services. With a sidecar it is 8080 by default."
  type        = number
  default     = null
}

variable "cpu_idle" {
  description = "Of the v2 service, beside limits."
  type        = bool
  default     = null
}

variable "volumes" {
  description = "Names, in order. cloudsql is the Cloud SQL volume; any other holds a secret."
  type        = list(string)
  default     = []
}

variable "volume_sources" {
  description = "The instance or secret behind a volume, where it is not the usual one."
  type        = map(string)
  default     = {}
}

variable "mounts" {
  description = "Names of volumes, in order, each mounted at /NAME. By default, all of them."
  type        = list(string)
  default     = null
}

variable "mount_paths" {
  description = "Where a volume is mounted, if not at /NAME."
  type        = map(string)
  default     = {}
}

variable "sidecar" {
  type = object({
    name   = optional(string, "proxy")
    image  = optional(string, "example.com/proxy:1")
    env    = optional(map(string), {})
    limits = optional(map(string))
    first  = optional(bool, false)
    port   = optional(number) # if set, the sidecar takes the requests and the app has no port
  })
  default = null
}

variable "labels" {
  type    = map(string)
  default = null
}

variable "annotations" {
  type    = map(string)
  default = null
}

variable "ignore" {
  description = "The runshim/ignore annotation."
  type        = string
  default     = null
}

variable "template_labels" {
  type    = map(string)
  default = null
}

variable "template_annotations" {
  type    = map(string)
  default = null
}

variable "service_account" {
  type    = string
  default = null
}

variable "launch_stage" {
  type    = string
  default = null
}

variable "client" {
  type    = string
  default = null
}

variable "revision" {
  description = "What follows the resource's name and a dash."
  type        = string
  default     = null
}

variable "description" {
  description = "A change outside the template, on the v2 service and the pool."
  type        = string
  default     = null
}

variable "scaling" {
  description = "The v2 service's template.scaling."
  type        = object({ min = optional(number), max = optional(number) })
  default     = null
}

variable "traffic" {
  description = "Percentages of traffic, or of a pool's instances, by a revision's number or \"latest\"."
  type        = map(number)
  default     = {}
}

variable "v1_update_timeout" {
  description = "How long the provider retries a 409."
  type        = string
  default     = null
}

locals {
  annotations = var.ignore == null ? var.annotations : merge(var.annotations, { "runshim/ignore" = var.ignore })

  app = {
    name    = var.container_name
    image   = var.image
    args    = var.args
    command = var.command
    env     = var.env
    secrets = var.secrets
    limits  = var.limits
    mounts  = var.mounts == null ? var.volumes : var.mounts
    port    = try(var.sidecar.port == null, false) ? coalesce(var.port, 8080) : var.port
  }
  sidecars = [for sidecar in var.sidecar == null ? [] : [var.sidecar] : {
    name    = sidecar.name
    image   = sidecar.image
    args    = null
    command = null
    env     = sidecar.env
    secrets = {}
    limits  = sidecar.limits
    mounts  = []
    port    = sidecar.port
  }]
  containers = try(var.sidecar.first, false) ? concat(local.sidecars, [local.app]) : concat([local.app], local.sidecars)
}
