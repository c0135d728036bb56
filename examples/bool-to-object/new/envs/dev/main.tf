module "api" {
  source = "../../modules/service"

  name           = "api"
  enable_backups = false # nothing here is worth keeping
}
