# Stands for a database: creating it again would start from an empty schema.
resource "terraform_data" "schema" {
  provisioner "local-exec" {
    command = "echo creating an empty schema"
  }
}
