"""What depends on someone who leaves, and handing it on."""
