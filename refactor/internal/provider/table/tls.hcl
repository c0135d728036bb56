provider "tls" {
  scope        = []
  schema_typed = true

  plans_defaults = true
}

resource_type "tls_cert_request" {
  importable = false
  attributes = {
    cert_request_pem = string
    dns_names        = list(string)
    id               = string
    ip_addresses     = list(string)
    key_algorithm    = string
    private_key_pem  = string
    subject = list(object({
      common_name         = string
      country             = string
      email_address       = string
      locality            = string
      organization        = string
      organizational_unit = string
      postal_code         = string
      province            = string
      serial_number       = string
      street_address      = list(string)
    }))
    uris = list(string)
  }
  sensitive = ["private_key_pem"]
}

resource_type "tls_locally_signed_cert" {
  generated  = true
  importable = false
  attributes = {
    allowed_uses          = list(string)
    ca_cert_pem           = string
    ca_key_algorithm      = string
    ca_private_key_pem    = string
    cert_pem              = string
    cert_request_pem      = string
    early_renewal_hours   = number
    id                    = string
    is_ca_certificate     = bool
    max_path_length       = number
    ready_for_renewal     = bool
    set_subject_key_id    = bool
    validity_end_time     = string
    validity_period_hours = number
    validity_start_time   = string
  }
  sensitive = ["ca_private_key_pem"]
}

resource_type "tls_private_key" {
  generated  = true
  importable = false
  attributes = {
    algorithm                     = string
    ecdsa_curve                   = string
    id                            = string
    private_key_openssh           = string
    private_key_pem               = string
    private_key_pem_pkcs8         = string
    public_key_fingerprint_md5    = string
    public_key_fingerprint_sha256 = string
    public_key_openssh            = string
    public_key_pem                = string
    rsa_bits                      = number
  }
  sensitive = ["private_key_openssh", "private_key_pem", "private_key_pem_pkcs8"]
}

resource_type "tls_self_signed_cert" {
  generated  = true
  importable = false
  attributes = {
    allowed_uses         = list(string)
    cert_pem             = string
    dns_names            = list(string)
    early_renewal_hours  = number
    id                   = string
    ip_addresses         = list(string)
    is_ca_certificate    = bool
    key_algorithm        = string
    max_path_length      = number
    private_key_pem      = string
    ready_for_renewal    = bool
    set_authority_key_id = bool
    set_subject_key_id   = bool
    subject = list(object({
      common_name         = string
      country             = string
      email_address       = string
      locality            = string
      organization        = string
      organizational_unit = string
      postal_code         = string
      province            = string
      serial_number       = string
      street_address      = list(string)
    }))
    uris                  = list(string)
    validity_end_time     = string
    validity_period_hours = number
    validity_start_time   = string
  }
  sensitive = ["private_key_pem"]
}

data_source "tls_certificate" {
  attributes = {
    certificates = list(object({
      cert_pem             = string
      is_ca                = bool
      issuer               = string
      max_path_length      = number
      not_after            = string
      not_before           = string
      public_key_algorithm = string
      serial_number        = string
      sha1_fingerprint     = string
      signature_algorithm  = string
      subject              = string
      version              = number
    }))
    content      = string
    id           = string
    url          = string
    verify_chain = bool
  }
}

data_source "tls_public_key" {
  attributes = {
    algorithm                     = string
    id                            = string
    private_key_openssh           = string
    private_key_pem               = string
    public_key_fingerprint_md5    = string
    public_key_fingerprint_sha256 = string
    public_key_openssh            = string
    public_key_pem                = string
  }
  sensitive = ["private_key_openssh", "private_key_pem"]
}
