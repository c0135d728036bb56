provider "local" {
  scope        = []
  schema_typed = true
  verbatim     = ["filename", "content", "content_base64"]

  plans_defaults = true
}

resource_type "local_file" {
  identity   = ["filename"]
  importable = false
  attributes = {
    content              = string
    content_base64       = string
    content_base64sha256 = string
    content_base64sha512 = string
    content_md5          = string
    content_sha1         = string
    content_sha256       = string
    content_sha512       = string
    directory_permission = string
    file_permission      = string
    filename             = string
    id                   = string
    sensitive_content    = string
    source               = string
  }
  sensitive = ["sensitive_content"]
}

resource_type "local_sensitive_file" {
  identity   = ["filename"]
  importable = false
  attributes = {
    content              = string
    content_base64       = string
    content_base64sha256 = string
    content_base64sha512 = string
    content_md5          = string
    content_sha1         = string
    content_sha256       = string
    content_sha512       = string
    directory_permission = string
    file_permission      = string
    filename             = string
    id                   = string
    source               = string
  }
  sensitive = ["content", "content_base64"]
}

data_source "local_command" {
  attributes = {
    allow_non_zero_exit_code = bool
    arguments                = list(string)
    command                  = string
    exit_code                = number
    stderr                   = string
    stdin                    = string
    stdout                   = string
    working_directory        = string
  }
}

data_source "local_file" {
  attributes = {
    content              = string
    content_base64       = string
    content_base64sha256 = string
    content_base64sha512 = string
    content_md5          = string
    content_sha1         = string
    content_sha256       = string
    content_sha512       = string
    filename             = string
    id                   = string
  }
}

data_source "local_sensitive_file" {
  attributes = {
    content              = string
    content_base64       = string
    content_base64sha256 = string
    content_base64sha512 = string
    content_md5          = string
    content_sha1         = string
    content_sha256       = string
    content_sha512       = string
    filename             = string
    id                   = string
  }
  sensitive = ["content", "content_base64"]
}
