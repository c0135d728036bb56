resource "terraform_data" "db" {
  input = { name = "orders", storage_gb = 100 }
}

resource "terraform_data" "db_backup" {
  input = { database = terraform_data.db.id, schedule = "daily" }
}
