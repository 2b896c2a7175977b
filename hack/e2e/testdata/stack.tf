# stack.yaml as a Terraform configuration, with a user's keys.
variable "prefix" {}
variable "password" { sensitive = true }

resource "aws_vpc" "main" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
  tags                 = { test = var.prefix }
}

resource "aws_vpc" "eu" {
  provider   = aws.eu
  cidr_block = "10.1.0.0/16"
}

resource "aws_subnet" "eu" {
  provider   = aws.eu
  vpc_id     = aws_vpc.eu.id
  cidr_block = "10.1.1.0/24"
}

resource "aws_subnet" "zone" {
  for_each          = { a = 1, b = 2 }
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.${each.value}.0/24"
  availability_zone = "us-east-1${each.key}"
}

resource "aws_security_group" "web" {
  name        = var.prefix
  description = "web"
  vpc_id      = aws_vpc.main.id
}

resource "aws_iam_role" "app" {
  name = var.prefix
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = ["lambda.amazonaws.com", "ec2.amazonaws.com"] } }]
  })
}

resource "aws_iam_policy" "read" {
  name   = "${var.prefix}-read"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = ["s3:GetObject"], Resource = ["*"] }] })
}

resource "aws_iam_role_policy_attachment" "app_reads" {
  role       = aws_iam_role.app.name
  policy_arn = aws_iam_policy.read.arn
}

resource "aws_iam_user" "deploy" {
  name = var.prefix
}

resource "aws_iam_access_key" "deploy" {
  count = 2
  user  = aws_iam_user.deploy.name
}

resource "aws_s3_bucket" "data" {
  bucket        = var.prefix
  force_destroy = true
}

resource "aws_s3_bucket_versioning" "data" {
  bucket = aws_s3_bucket.data.id
  versioning_configuration { status = "Enabled" }
}

resource "aws_ssm_parameter" "password" {
  name  = "/${var.prefix}/pw"
  type  = "SecureString"
  value = var.password
}

resource "aws_cloudwatch_log_group" "logs" {
  name              = "/${var.prefix}"
  retention_in_days = 7
}

resource "random_password" "db" {
  length = 24
}
