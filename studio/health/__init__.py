"""What a load balancer or a monitor asks."""
