"""Teams: the site's own lists of people, which any process's groups may have as members."""
