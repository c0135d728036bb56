module "accounts" {
  source = "../modules/database"
}

module "invoices" {
  source = "../modules/database"
}

resource "terraform_data" "queue" {
  for_each = toset(["signups", "payments", "refunds"])
}
