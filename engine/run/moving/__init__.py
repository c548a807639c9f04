"""How a request goes on: conditions, routes, activities and the clock."""
