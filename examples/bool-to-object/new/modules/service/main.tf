variable "name" {
  type = string
}

variable "backups" {
  type = object({
    enabled = bool
    days    = optional(number, 7)
  })
}

resource "terraform_data" "service" {
  input = var.name
}

resource "terraform_data" "backup" {
  count = var.backups.enabled ? 1 : 0

  input = { service = terraform_data.service.id, days = var.backups.days }
}
