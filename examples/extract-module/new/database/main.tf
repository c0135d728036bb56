variable "name" {
  type = string
}

variable "storage_gb" {
  type    = number
  default = 20
}

resource "terraform_data" "this" {
  input = { name = var.name, storage_gb = var.storage_gb }
}

resource "terraform_data" "backup" {
  input = { database = terraform_data.this.id, schedule = "daily" }
}
