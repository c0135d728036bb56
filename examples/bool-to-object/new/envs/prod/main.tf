variable "tier" {
  type    = string
  default = "gold"
}

module "api" {
  source = "../../modules/service"

  name           = "api"
  enable_backups = var.tier == "gold"
}
