"""`on = ["commit"]` and the like: what a commit's message, a pull request or a reply must be."""
