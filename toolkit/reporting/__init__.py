"""Results, gathered for people: a web page, and a Markdown summary."""
