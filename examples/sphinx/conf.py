project = "Model zoo"
html_title = project
html_theme = "furo"

html_static_path = ["_static"]
html_js_files = [("netloupe/netloupe.js", {"type": "module"})]
html_css_files = ["viewer.css"]
