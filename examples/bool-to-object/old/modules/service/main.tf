variable "name" {
  type = string
}

variable "enable_backups" {
  type = bool
}

resource "terraform_data" "service" {
  input = var.name
}

resource "terraform_data" "backup" {
  count = var.enable_backups ? 1 : 0

  input = { service = terraform_data.service.id, days = 7 }
}
