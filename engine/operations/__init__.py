"""What people do with a site. Each verb takes an actor and checks permission; pages, API and commands share them."""
