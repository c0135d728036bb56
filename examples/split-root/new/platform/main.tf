module "accounts" {
  source = "../modules/database"
}

resource "terraform_data" "queue" {
  for_each = toset(["signups"])
}
