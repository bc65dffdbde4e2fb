project = "Model zoo"
html_title = project
html_theme = "furo"

extensions = ["netloupe.sphinx"]
