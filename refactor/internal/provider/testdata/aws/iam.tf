resource "aws_iam_role" "app" {
  name                 = "app"
  path                 = "/service/"
  description          = "app"
  max_session_duration = 7200
  permissions_boundary = aws_iam_policy.app.arn
  assume_role_policy   = local.trust
  tags                 = { Team = "app" }
}

resource "aws_iam_role" "prefixed" {
  name_prefix           = "app-"
  assume_role_policy    = local.trust
  force_detach_policies = true
}

resource "aws_iam_policy" "app" {
  name        = "app"
  path        = "/app/"
  description = "app"
  policy      = local.policy
  tags        = { Team = "app" }
}

resource "aws_iam_role_policy" "app" {
  name   = "inline"
  role   = aws_iam_role.app.id
  policy = local.policy
}

resource "aws_iam_role_policy_attachment" "app" {
  role       = aws_iam_role.app.name
  policy_arn = aws_iam_policy.app.arn
}

resource "aws_iam_instance_profile" "app" {
  name = "app"
  path = "/app/"
  role = aws_iam_role.app.name
  tags = { Team = "app" }
}

resource "aws_iam_user" "app" {
  name          = "app"
  path          = "/app/"
  force_destroy = true
  tags          = { Team = "app" }
}

resource "aws_iam_user" "plain" {
  name = "plain"
}

resource "aws_iam_user_policy" "app" {
  name   = "inline"
  user   = aws_iam_user.app.name
  policy = local.policy
}

resource "aws_iam_user_policy_attachment" "app" {
  user       = aws_iam_user.app.name
  policy_arn = aws_iam_policy.app.arn
}

resource "aws_iam_group" "app" {
  name = "app"
  path = "/app/"
}

resource "aws_iam_group_policy" "app" {
  name   = "inline"
  group  = aws_iam_group.app.name
  policy = local.policy
}

resource "aws_iam_group_policy_attachment" "app" {
  group      = aws_iam_group.app.name
  policy_arn = aws_iam_policy.app.arn
}

resource "aws_iam_user_group_membership" "app" {
  user   = aws_iam_user.app.name
  groups = [aws_iam_group.app.name]
}

resource "aws_iam_openid_connect_provider" "app" {
  url             = "https://oidc.example.com"
  client_id_list  = ["app"]
  thumbprint_list = ["0123456789012345678901234567890123456789"]
  tags            = { Team = "app" }
}

resource "aws_iam_account_alias" "app" {
  account_alias = "example-app"
}

resource "aws_kms_key" "app" {
  description             = "app"
  enable_key_rotation     = true
  deletion_window_in_days = 7
  tags                    = { Team = "app" }
}

resource "aws_kms_key" "plain" {
  description = "plain"
}

resource "aws_kms_alias" "app" {
  name          = "alias/app"
  target_key_id = aws_kms_key.app.key_id
}

resource "aws_kms_key_policy" "app" {
  key_id = aws_kms_key.plain.id
  policy = local.public
}

resource "aws_secretsmanager_secret" "app" {
  name        = "app"
  description = "app"
  kms_key_id  = aws_kms_key.app.arn
  tags        = { Team = "app" }
}

resource "aws_secretsmanager_secret_version" "app" {
  secret_id     = aws_secretsmanager_secret.app.id
  secret_string = "example"
}

resource "aws_secretsmanager_secret_policy" "app" {
  secret_arn = aws_secretsmanager_secret.app.arn
  policy     = local.public
}

resource "aws_ssm_parameter" "app" {
  name        = "/app/name"
  type        = "String"
  value       = "app"
  description = "app"
  tier        = "Standard"
  tags        = { Team = "app" }
}

resource "aws_ssm_parameter" "typed" {
  name  = "list"
  type  = "StringList"
  value = "a,b"
}

resource "aws_ssm_parameter" "secure" {
  name      = "/app/key"
  type      = "SecureString"
  value     = "app"
  key_id    = aws_kms_key.app.arn
  overwrite = true
}

resource "aws_acm_certificate" "app" {
  domain_name               = "app.example.com"
  validation_method         = "DNS"
  subject_alternative_names = ["www.example.com"]
  tags                      = { Team = "app" }
}

resource "aws_cognito_user_pool" "app" {
  name = "app"
  tags = { Team = "app" }
}

resource "aws_cognito_user_pool_client" "app" {
  name         = "app"
  user_pool_id = aws_cognito_user_pool.app.id
}

resource "aws_cognito_user_group" "app" {
  name         = "app"
  user_pool_id = aws_cognito_user_pool.app.id
}

resource "aws_organizations_organization" "app" {
  feature_set = "ALL"
}

resource "aws_organizations_policy" "app" {
  name       = "app"
  content    = local.policy
  depends_on = [aws_organizations_organization.app]
}

resource "aws_organizations_organizational_unit" "app" {
  name      = "app"
  parent_id = aws_organizations_organization.app.roots[0].id
}

resource "aws_organizations_policy_attachment" "app" {
  policy_id = aws_organizations_policy.app.id
  target_id = aws_organizations_organizational_unit.app.id
}
