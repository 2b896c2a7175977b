# What stack.tf leaves out of stack-rest.yaml.
variable "ami" {}
variable "zip" {}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table" "public" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route" "default" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.main.id
}

resource "aws_route_table_association" "public" {
  route_table_id = aws_route_table.public.id
  subnet_id      = aws_subnet.zone["a"].id
}

resource "aws_vpc_security_group_ingress_rule" "https" {
  security_group_id = aws_security_group.web.id
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_ipv4         = "10.0.0.0/8"
}

resource "aws_security_group_rule" "egress" {
  security_group_id = aws_security_group.web.id
  type              = "egress"
  protocol          = "-1"
  from_port         = 0
  to_port           = 0
  cidr_blocks       = ["0.0.0.0/0"]
}

resource "aws_iam_instance_profile" "app" {
  name = var.prefix
  role = aws_iam_role.app.name
}

resource "aws_launch_template" "app" {
  name                   = var.prefix
  image_id               = var.ami
  instance_type          = "t3.micro"
  vpc_security_group_ids = [aws_security_group.web.id]
  block_device_mappings {
    device_name = "/dev/sda1"
    ebs { volume_size = 20 }
  }
}

resource "aws_instance" "server" {
  ami                    = var.ami
  instance_type          = "t3.micro"
  subnet_id              = aws_subnet.zone["a"].id
  vpc_security_group_ids = [aws_security_group.web.id]
  iam_instance_profile   = aws_iam_instance_profile.app.name
}

resource "aws_kms_key" "main" {
  description             = var.prefix
  enable_key_rotation     = true
  deletion_window_in_days = 7
}

resource "aws_kms_alias" "main" {
  name          = "alias/${var.prefix}"
  target_key_id = aws_kms_key.main.id
}

resource "aws_s3_bucket_policy" "data" {
  bucket = aws_s3_bucket.data.id
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Principal = { AWS = ["arn:aws:iam::123456789012:root"] }, Action = ["s3:*"], Resource = [aws_s3_bucket.data.arn, "${aws_s3_bucket.data.arn}/*"] }]
  })
}

resource "aws_s3_bucket_lifecycle_configuration" "data" {
  bucket = aws_s3_bucket.data.id
  rule {
    id     = "old"
    status = "Enabled"
    filter { prefix = "logs/" }
    expiration { days = 30 }
  }
}

resource "aws_s3_bucket_server_side_encryption_configuration" "data" {
  bucket = aws_s3_bucket.data.id
  rule {
    apply_server_side_encryption_by_default {
      sse_algorithm     = "aws:kms"
      kms_master_key_id = aws_kms_key.main.arn
    }
  }
}

resource "aws_sns_topic" "events" {
  name = var.prefix
}

resource "aws_sns_topic_subscription" "events" {
  topic_arn = aws_sns_topic.events.arn
  protocol  = "lambda"
  endpoint  = aws_lambda_function.handler.arn
}

resource "aws_dynamodb_table" "items" {
  name         = var.prefix
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "pk"
  attribute {
    name = "pk"
    type = "S"
  }
  attribute {
    name = "g"
    type = "S"
  }
  global_secondary_index {
    name            = "g"
    hash_key        = "g"
    projection_type = "ALL"
  }
}

resource "aws_ssm_parameter" "env" {
  name  = "/${var.prefix}/env"
  type  = "String"
  value = "production"
  tags  = { env = "prod" }
}

resource "aws_secretsmanager_secret" "db" {
  name                    = var.prefix
  recovery_window_in_days = 0
}

resource "aws_secretsmanager_secret_version" "db" {
  secret_id     = aws_secretsmanager_secret.db.id
  secret_string = random_password.db.result
}

resource "aws_ecr_repository" "images" {
  name = var.prefix
  image_scanning_configuration { scan_on_push = true }
}

resource "aws_route53_zone" "main" {
  name = "${var.prefix}.example.test"
}

resource "aws_route53_record" "www" {
  zone_id = aws_route53_zone.main.id
  name    = "www.${var.prefix}.example.test"
  type    = "CNAME"
  ttl     = 60
  records = [aws_lb.main.dns_name]
}

resource "aws_lambda_function" "handler" {
  function_name = var.prefix
  role          = aws_iam_role.app.arn
  runtime       = "python3.12"
  handler       = "index.handler"
  filename      = var.zip
  environment {
    variables = { A = "1", PASSWORD = random_password.db.result }
  }
}

resource "aws_lb" "main" {
  name            = var.prefix
  internal        = true
  subnets         = [for subnet in aws_subnet.zone : subnet.id]
  security_groups = [aws_security_group.web.id]
}

resource "aws_lb_target_group" "main" {
  name     = var.prefix
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id
}

resource "aws_lb_listener" "http" {
  load_balancer_arn = aws_lb.main.arn
  port              = 80
  protocol          = "HTTP"
  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.main.arn
  }
}
